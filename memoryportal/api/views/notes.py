from collections.abc import Callable

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from memoryportal.core.serializers import PageQuery
from notes import actions, display, gate, permissions, sharing
from notes.drafts import Draft
from notes.models import Note
from notes.recall import search
from notes.serializers import (
    DecisionSerializer,
    HistoryEntrySerializer,
    NewNoteSerializer,
    NoteEditSerializer,
    NoteQuery,
    NoteSerializer,
    RestoringSerializer,
    RunQuery,
    SeenQuery,
    SeenSerializer,
    SharingSerializer,
)

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="Makes a retry safe: the same key gives the outcome `ignored`.",
)


class Notes(Endpoint):
    queries = (NoteQuery, PageQuery)

    @extend_schema(parameters=[NoteQuery, PageQuery], responses=page_of(NoteSerializer))
    def get(self, request: Request) -> Response:
        """List notes, newest first, or search them, best first."""
        query = NoteQuery.read(request.query_params)
        run_id = query.pop("run", None)
        found = search.find(self.actor, search.Filters(**query))
        return self.page(
            found, NoteSerializer, lambda ids: display.show_many(self.actor, ids, run_id=run_id)
        )

    @extend_schema(
        request=NewNoteSerializer,
        parameters=[IDEMPOTENCY_KEY],
        responses={200: DecisionSerializer, 201: DecisionSerializer},
    )
    def post(self, request: Request) -> Response:
        """Hand a note to the gate. 201 if a new note was stored, else 200."""
        key = request.META.get("HTTP_IDEMPOTENCY_KEY", "")
        decision = gate.submit(
            self.actor, Draft(**NewNoteSerializer.read(request.data), idempotency_key=key)
        )
        is_new = decision.outcome in (gate.Outcome.CREATED, gate.Outcome.SUPERSEDED)
        return Response(DecisionSerializer.of(self.decided(decision)), 201 if is_new else 200)


class NoteEndpoint(Endpoint):
    def answer(self, note_id: int, run_id: int | None = None) -> Response:
        return Response(NoteSerializer.of(display.show(self.actor, note_id, run_id=run_id)))


class OneNote(NoteEndpoint):
    queries = (RunQuery,)

    @extend_schema(parameters=[RunQuery], responses=NoteSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Open a note."""
        return self.answer(id, RunQuery.read(request.query_params).get("run"))

    @extend_schema(request=NoteEditSerializer, responses=NoteSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Edit a note. A person's edit pins it; an agent's makes it provisional again."""
        actions.edit_note(self.actor, id, actions.Edit(**NoteEditSerializer.read(request.data)))
        return self.answer(id)

    @extend_schema(parameters=[SeenQuery], responses={200: NoteSerializer})
    def delete(self, request: Request, id: int) -> Response:
        """Archive a note. A person can restore it."""
        seen = SeenSerializer.read(request.data) | SeenQuery.read(request.query_params)
        actions.archive_note(self.actor, id, **seen)
        return self.answer(id)


class Quotes(NoteEndpoint):
    @extend_schema(responses={200: NoteSerializer})
    def delete(self, request: Request, id: int) -> Response:
        """Remove your own words from the note's sources. Needs a person token."""
        actions.remove_quotes(self.actor, id)
        return self.answer(id)


class History(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(HistoryEntrySerializer))
    def get(self, request: Request, id: int) -> Response:
        """What happened to a note, oldest first."""
        return self.page(permissions.history(self.actor, id), HistoryEntrySerializer)


class Share(NoteEndpoint):
    @extend_schema(request=SharingSerializer, responses={200: NoteSerializer, 202: NoteSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Share a personal note. Needs a person token.

        An admin gets the new shared note. A member gets 202 and their own note, which is now
        proposed to the admins.
        """
        shared = sharing.share_note(self.actor, id, **SharingSerializer.read(request.data))
        response = self.answer(shared.pk if shared else id)
        response.status_code = 200 if shared else 202
        return response


class ByHand(NoteEndpoint):
    change: Callable[..., Note]

    @extend_schema(request=SeenSerializer, responses=NoteSerializer)
    def post(self, request: Request, id: int) -> Response:
        self.change(self.actor, id, **SeenSerializer.read(request.data))
        return self.answer(id)


class Restore(ByHand):
    change = staticmethod(actions.restore_note)

    @extend_schema(request=RestoringSerializer, responses=NoteSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Bring back an archived or superseded note. Needs a person token.

        One that has expired comes back with the end given here, or with none.
        """
        actions.restore_note(self.actor, id, **RestoringSerializer.read(request.data))
        return self.answer(id)


class Approve(ByHand):
    """Make a stale note active again. Needs a person token."""

    change = staticmethod(actions.approve_note)


class Release(ByHand):
    """Let a checking note into runs without waiting for the model. Needs a person token."""

    change = staticmethod(actions.release_note)


class Confirm(ByHand):
    """Confirm a provisional note. Needs a person token."""

    change = staticmethod(actions.confirm_note)


class Pin(ByHand):
    """Make a note a person's word, which no agent can change. Needs a person token."""

    change = staticmethod(actions.pin_note)


class Unpin(ByHand):
    """Let agents change a note again. Needs a person token."""

    change = staticmethod(actions.unpin_note)
