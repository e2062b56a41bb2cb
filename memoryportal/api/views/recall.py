from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, IntegerField

from memoryportal.api.inputs import Input, Number, Text
from memoryportal.api.outputs import Output
from memoryportal.api.views.base import Endpoint
from notes.recall import recall


class ImaginedRun(Input):
    project = Text()
    query = Text(help_text="What the run would be about.")
    max_chars = Number(help_text="A hard cap on the context. Default: 100,000.")


class Recalled(Output):
    context = CharField()  # type: ignore[assignment]
    full = IntegerField()
    indexed = IntegerField()
    omitted = IntegerField()


class RunPreview(Endpoint):
    throttle_classes = []

    @extend_schema(request=ImaginedRun, responses=Recalled)
    def post(self, request: Request) -> Response:
        """The text that a run would get. No run starts, so no note counts as used."""
        run = ImaginedRun.read(request.data)
        project = self.actor.project(run.pop("project", None))
        return Response(Recalled.of(recall(self.actor, project, **run)))
