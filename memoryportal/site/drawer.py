"""What the drawer shows about a note, and what its buttons do."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from conflicts import resolution
from conflicts.models import Keep
from memoryportal.core.errors import Invalid
from memoryportal.workspaces.actor import Actor
from notes import access, actions, display
from notes.deletion import copies_of
from notes.models import Link, Note

HISTORY_SHOWN = 50
BUTTONS = {
    "pin": (actions.pin_note, gettext_lazy("Pinned. No agent can change it.")),
    "unpin": (actions.unpin_note, gettext_lazy("Unpinned.")),
    "confirm": (actions.confirm_note, gettext_lazy("Confirmed.")),
    "approve": (actions.approve_note, gettext_lazy("Approved.")),
    "release": (actions.release_note, gettext_lazy("Released. It enters runs from now on.")),
    "archive": (actions.archive_note, gettext_lazy("Archived. You can restore it.")),
    "restore": (actions.restore_note, gettext_lazy("Restored.")),
}


def context(actor: Actor, note_id: int) -> dict[str, Any]:
    shown = display.show(actor, note_id)
    note = shown.note
    links = [link for link in shown.links if link.kind != Link.Kind.DISPUTES]
    linked = Note.objects.visible_to(actor).in_bulk([link.note_id for link in links])
    conflicts = resolution.open_conflicts(actor).involving(note)
    return {
        "shown": shown,
        "open_note": note,
        "may_manage": actor.manages(note.scope_id),
        "links": [
            (link.kind.label, linked[link.note_id]) for link in links if link.note_id in linked
        ],
        "history": access.history(actor, note_id).order_by("-pk")[:HISTORY_SHOWN],
        "conflicts": conflicts.select_related(
            "pinned_note__scope__project", "new_note__scope__project"
        ),
        "copy_count": len(copies_of(note)),
    }


def perform(actor: Actor, note_id: int, action: str, posted: Mapping[str, Any]) -> str:
    """Do what the button says, and return what to tell the person."""
    if action in BUTTONS:
        change, done = BUTTONS[action]
        change(actor, note_id)
        return str(done)
    if action != "decide" or posted.get("keep") not in Keep.values:
        raise Invalid(_("This action is unknown. Reload the page and try again."))
    conflict, decided_now = resolution.resolve(
        actor, number(posted.get("conflict", "")), Keep(posted["keep"])
    )
    return _("The conflict is decided.") if decided_now else resolution.closing_message(conflict)


def number(posted: str) -> int:
    """An id from a form. Anything else becomes one that no row has."""
    return int(posted) if posted.isdecimal() and len(posted) < 19 else 0
