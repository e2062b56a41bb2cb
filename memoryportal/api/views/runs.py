from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from memoryportal.core.serializers import PageQuery
from notes import display, resources
from notes.recall import copies, recall
from notes.recall.follow_up import recall_again
from notes.recall.runs import if_it_can_be_recorded, open_run, start_run
from notes.recall.serializers import (
    FollowedUpSerializer,
    FollowUpSerializer,
    ImaginedRunSerializer,
    NewRunSerializer,
    RecalledSerializer,
    RunSerializer,
    RunSyncSerializer,
    SkeletonSerializer,
    SyncedRunSerializer,
)
from notes.recall.skeleton import skeleton
from notes.serializers import (
    NO_RUN,
    NoteSerializer,
    ProjectQuery,
    ResourceOwnerSerializer,
    ResourceSerializer,
    RulesQuery,
)


class Runs(Endpoint):
    # Recall is a read, and a busy writer must still get its memory.
    only_reads, throttle_classes = True, []

    @extend_schema(request=NewRunSerializer, responses={201: RunSerializer})
    def post(self, request: Request) -> Response:
        """Start a run and get its memory."""
        asked = NewRunSerializer.read(request.data)
        with if_it_can_be_recorded():
            run, given = start_run(self.actor, **asked)
            return Response(RunSerializer.of({"id": run.pk, **vars(given)}), 201)
        limits = {name: asked[name] for name in ("query", "max_chars", "paths") if name in asked}
        given = recall(self.actor, self.actor.working_in(asked.get("project")), **limits)
        return Response(RunSerializer.of({"id": NO_RUN, **vars(given)}), 201)


class RunPreview(Endpoint):
    only_reads, throttle_classes = True, []

    @extend_schema(request=ImaginedRunSerializer, responses=RecalledSerializer)
    def post(self, request: Request) -> Response:
        """The text that a run would get. No run starts, so no note counts as used."""
        run = ImaginedRunSerializer.read(request.data)
        project = self.actor.working_in(run.pop("project", None))
        return Response(RecalledSerializer.of(recall(self.actor, project, **run)))


class RunRecall(Endpoint):
    only_reads, throttle_classes = True, []

    @extend_schema(request=FollowUpSerializer, responses=FollowedUpSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Ask again during a run, and get only what it has not had. The context may be empty."""
        given, withdrawn = recall_again(self.actor, id, **FollowUpSerializer.read(request.data))
        return Response(FollowedUpSerializer.of({**vars(given), "withdrawn": withdrawn}))


class RunSync(Endpoint):
    only_reads, throttle_classes = True, []

    @extend_schema(request=RunSyncSerializer, responses=SyncedRunSerializer)
    def post(self, request: Request) -> Response:
        """Keep a laptop's copy of memory current, and say what a session was given from it."""
        actor, asked = self.actor, RunSyncSerializer.read(request.data)
        held, full, indexed = (asked.pop(name, []) for name in ("revision", "full", "indexed"))
        copy, run_id = copies.copy_for(actor, actor.working_in(asked.get("project"))), NO_RUN
        if asked.get("session"):
            with if_it_can_be_recorded():
                run = open_run(actor, **asked)
                if full or indexed:
                    copies.record_given(actor, run, full, indexed)
                run_id = run.pk
        content = None if copy.revision == held else copy.content
        answer = {"id": run_id, "revision": copy.revision, "copy": content}
        return Response(SyncedRunSerializer.of(answer))


class Skeleton(Endpoint):
    queries = (ProjectQuery,)

    @extend_schema(parameters=[ProjectQuery], responses=SkeletonSerializer)
    def get(self, request: Request) -> Response:
        """The small core of memory: pinned notes, then topics with their counts."""
        project = self.actor.working_in(ProjectQuery.read(request.query_params).get("project"))
        return Response(SkeletonSerializer.of(skeleton(self.actor, project)))


class Rules(Endpoint):
    queries = (RulesQuery, PageQuery)

    @extend_schema(parameters=[RulesQuery, PageQuery], responses=page_of(NoteSerializer))
    def get(self, request: Request) -> Response:
        """The notes linked to a resource, with its project's rules if you work in another."""
        query = RulesQuery.read(request.query_params)
        rules = resources.rules_for(self.actor, query["resource"], project=query.get("project"))
        return self.page(
            rules.values_list("pk", flat=True),
            NoteSerializer,
            lambda ids: display.show_many(self.actor, ids, run_id=query.get("run")),
        )


class Resource(Endpoint):
    @extend_schema(request=ResourceOwnerSerializer, responses=ResourceSerializer)
    def put(self, request: Request, key: str) -> Response:
        """Say which project a resource belongs to."""
        project = ResourceOwnerSerializer.read(request.data).get("project")
        return Response(ResourceSerializer.of(resources.assign_resource(self.actor, key, project)))
