"""What the drawer shows about a note, and what its buttons do."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from conflicts.actions import open_conflicts
from conflicts.forms import DecisionForm
from memoryportal.site import bulk
from memoryportal.workspaces.actor import Actor
from notes import actions, display, history, sharing
from notes.deletion import copies_of
from notes.forms import seen_version
from notes.models import Link, Note, Proposal
from notes.permissions import history_of

# The rest is folded away.
HISTORY_SHOWN = 20
BUTTONS = {
    "pin": (actions.pin_note, gettext_lazy("Pinned. No agent can change it.")),
    "unpin": (actions.unpin_note, gettext_lazy("Unpinned.")),
    "confirm": (actions.confirm_note, gettext_lazy("Confirmed.")),
    "release": (actions.release_note, gettext_lazy("Released. It enters runs from now on.")),
}
# Taking one's own words back depends on no version.
RETRACTIONS = {
    "withdraw": (sharing.withdraw, gettext_lazy("The proposal has been withdrawn.")),
    "unquote": (actions.remove_quotes, gettext_lazy("Your words have been removed.")),
}


def context(actor: Actor, note: Note) -> dict[str, Any]:
    shown = display.show_visible(actor, note)
    links = [link for link in shown.links if link.kind != Link.Kind.DISPUTES]
    linked = Note.objects.visible_to(actor).in_bulk([link.note_id for link in links])
    conflicts = []
    if len(links) < len(shown.links):
        conflicts = list(open_conflicts(actor).involving(note).side_by_side())
    events = list(history_of(actor, note).order_by("-pk"))
    differences = history.differences(actor, events)
    entries = [(event, differences[event.pk]) for event in events]
    return {
        "shown": shown,
        "open_note": note,
        "may_manage": actor.manages(note.scope_id),
        "linked_notes": [
            (link.kind.label, linked[link.note_id]) for link in links if link.note_id in linked
        ],
        "history": entries[:HISTORY_SHOWN],
        "earlier_history": entries[HISTORY_SHOWN:],
        "conflicts": conflicts,
        "proposal": note.scope.is_personal and Proposal.objects.filter(note=note).first(),
        "copy_count": len(copies_of(note)) if actor.manages(note.scope_id) else 0,
    }


def perform(request: HttpRequest, actor: Actor, note_id: int, action: str) -> int:
    """Do what the button says, and return the note to show next."""
    version = seen_version(request.POST, note_id)
    if action in BUTTONS:
        change, done = BUTTONS[action]
        change(actor, note_id, version=version)
        messages.success(request, str(done))
    elif action in RETRACTIONS:
        retract, done = RETRACTIONS[action]
        retract(actor, note_id)
        messages.success(request, str(done))
    elif action == "share":
        shared = sharing.share_note(
            actor, note_id, project=request.POST.get("project"), version=version
        )
        messages.success(request, _("Shared.") if shared else _("Proposed. An admin will decide."))
        return shared.pk if shared else note_id
    elif action == "decide":
        messages.success(request, DecisionForm(request.POST).decide(actor))
    else:
        bulk.perform(request, actor, action, [note_id])
    return note_id
