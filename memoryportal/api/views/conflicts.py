from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from conflicts import actions
from conflicts.models import Conflict, Keep
from conflicts.serializers import ConflictSerializer, ResolutionSerializer
from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from memoryportal.core.serializers import PageQuery
from memoryportal.workspaces.actor import Actor
from notes import display


class Conflicts(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(ConflictSerializer))
    def get(self, request: Request) -> Response:
        """The open conflicts, newest first."""
        conflicts = actions.open_conflicts(self.actor).select_related("pinned_note", "new_note")
        return self.page(conflicts, ConflictSerializer, lambda some: _with_notes(self.actor, some))


class Resolve(Endpoint):
    @extend_schema(request=ResolutionSerializer, responses=ConflictSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Decide a conflict. Needs a person token. Deciding twice changes nothing."""
        asked = ResolutionSerializer.read(request.data)
        conflict, decided_now = actions.resolve(self.actor, id, Keep(asked.pop("keep")), **asked)
        [answer] = _with_notes(self.actor, [conflict])
        if not decided_now:
            answer["message"] = actions.closing_message(conflict)
        return Response(ConflictSerializer.of(answer))


def _with_notes(actor: Actor, conflicts: list[Conflict]) -> list[dict[str, Any]]:
    note_ids = {pk for c in conflicts for pk in (c.pinned_note_id, c.new_note_id)}
    shown = {item.note.pk: item for item in display.show_many(actor, note_ids)}
    return [
        {
            "id": conflict.pk,
            "pinned_note": shown[conflict.pinned_note_id],
            "new_note": shown[conflict.new_note_id],
            "clash": _clash(conflict),
            "kept": conflict.kept or None,
            "decided_by": conflict.decided_by,
            "message": "",
        }
        for conflict in conflicts
        if conflict.pinned_note_id in shown and conflict.new_note_id in shown
    ]


def _clash(conflict: Conflict) -> dict[str, str] | None:
    pinned, new = conflict.pinned_parts, conflict.new_parts
    return {"pinned": pinned.clashing, "new": new.clashing} if pinned and new else None
