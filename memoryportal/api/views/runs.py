from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import inputs, outputs
from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from notes import display, resources
from notes.recall import copies, recall
from notes.recall.follow_up import recall_again
from notes.runs import if_it_can_be_recorded, open_run, start_run
from notes.skeleton import skeleton


class Runs(Endpoint):
    # Recall is a read, and a busy writer must still get its memory.
    throttle_classes = []

    @extend_schema(request=inputs.NewRun, responses={201: outputs.Run})
    def post(self, request: Request) -> Response:
        """Start a run and get its memory."""
        asked = inputs.NewRun.read(request.data)
        with if_it_can_be_recorded():
            run, given = start_run(self.actor, **asked)
            return Response(outputs.Run.of({"id": run.pk, **vars(given)}), 201)
        limits = {name: asked[name] for name in ("query", "max_chars", "paths") if name in asked}
        given = recall(self.actor, self.actor.project(asked.get("project")), **limits)
        return Response(outputs.Run.of({"id": inputs.NO_RUN, **vars(given)}), 201)


class RunPreview(Endpoint):
    throttle_classes = []

    @extend_schema(request=inputs.ImaginedRun, responses=outputs.Recalled)
    def post(self, request: Request) -> Response:
        """The text that a run would get. No run starts, so no note counts as used."""
        run = inputs.ImaginedRun.read(request.data)
        project = self.actor.project(run.pop("project", None))
        return Response(outputs.Recalled.of(recall(self.actor, project, **run)))


class RunRecall(Endpoint):
    throttle_classes = []

    @extend_schema(request=inputs.FollowUp, responses=outputs.FollowUp)
    def post(self, request: Request, id: int) -> Response:
        """Ask again during a run, and get only what it has not had. The context may be empty."""
        given, withdrawn = recall_again(self.actor, id, **inputs.FollowUp.read(request.data))
        return Response(outputs.FollowUp.of({**vars(given), "withdrawn": withdrawn}))


class RunSync(Endpoint):
    throttle_classes = []

    @extend_schema(request=inputs.RunSync, responses=outputs.RunSync)
    def post(self, request: Request) -> Response:
        """Keep a laptop's copy of memory current, and say what a session was given from it."""
        actor, asked = self.actor, inputs.RunSync.read(request.data)
        held, full, indexed = (asked.pop(name, []) for name in ("revision", "full", "indexed"))
        copy, run_id = copies.copy_for(actor, actor.project(asked.get("project"))), inputs.NO_RUN
        if asked.get("session"):
            with if_it_can_be_recorded():
                run = open_run(actor, **asked)
                if full or indexed:
                    copies.record_given(actor, run, full, indexed)
                run_id = run.pk
        content = None if copy.revision == held else copy.content
        answer = {"id": run_id, "revision": copy.revision, "copy": content}
        return Response(outputs.RunSync.of(answer))


class Skeleton(Endpoint):
    queries = (inputs.ProjectQuery,)

    @extend_schema(parameters=[inputs.ProjectQuery], responses=outputs.Skeleton)
    def get(self, request: Request) -> Response:
        """The small core of memory: pinned notes, then topics with their counts."""
        project = self.actor.project(inputs.ProjectQuery.read(request.query_params).get("project"))
        return Response(outputs.Skeleton.of(skeleton(self.actor, project)))


class Rules(Endpoint):
    queries = (inputs.RulesQuery, inputs.PageQuery)

    @extend_schema(
        parameters=[inputs.RulesQuery, inputs.PageQuery], responses=page_of(outputs.Note)
    )
    def get(self, request: Request) -> Response:
        """The notes linked to a resource, with its project's rules if you work in another."""
        query = inputs.RulesQuery.read(request.query_params)
        rules = resources.rules_for(self.actor, query["resource"], project=query.get("project"))
        return self.page(
            rules.values_list("pk", flat=True),
            outputs.Note,
            lambda ids: display.show_many(self.actor, ids, run_id=query.get("run")),
        )


class Resource(Endpoint):
    @extend_schema(request=inputs.ResourceOwner, responses=outputs.Resource)
    def put(self, request: Request, key: str) -> Response:
        """Say which project a resource belongs to."""
        project = inputs.ResourceOwner.read(request.data).get("project")
        return Response(outputs.Resource.of(resources.assign_resource(self.actor, key, project)))
