from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import inputs, outputs
from memoryportal.api.views.base import Endpoint
from memoryportal.learning import intake


class Messages(Endpoint):
    @extend_schema(request=inputs.NewMessages, responses={202: outputs.Accepted})
    def post(self, request: Request) -> Response:
        """Hand in what the token's member typed. Secrets are removed before it is stored."""
        values = inputs.NewMessages.read(request.data)
        values["messages"] = [intake.Incoming(**message) for message in values["messages"]]
        return Response(
            outputs.Accepted.of({"accepted": intake.receive(self.actor, **values)}), 202
        )
