"""What the drawer shows about a note, and what its buttons do."""

from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from conflicts.actions import closing_message, get_conflict, open_conflicts, resolve
from conflicts.models import Conflict, Keep
from memoryportal.core.forms import number
from memoryportal.site import bulk
from memoryportal.workspaces.actor import Actor
from notes import actions, display, permissions, sharing
from notes.deletion import copies_of
from notes.forms import seen_version
from notes.models import Link, Note, Proposal

HISTORY_SHOWN = 50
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
        disputes = open_conflicts(actor).involving(note)
        others = Conflict.objects.open().filter(new_note=OuterRef("new_note"))
        disputes = disputes.annotate(has_another=Exists(others.exclude(pk=OuterRef("pk"))))
        conflicts = list(disputes.prefetch_related("pinned_note__scope", "new_note__scope"))
    return {
        "shown": shown,
        "open_note": note,
        "may_manage": actor.manages(note.scope_id),
        "linked_notes": [
            (link.kind.label, linked[link.note_id]) for link in links if link.note_id in linked
        ],
        "history": permissions.history_of(actor, note).order_by("-pk")[:HISTORY_SHOWN],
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
    elif action == "decide" and (keep := request.POST.get("keep")) in Keep.values:
        conflict = get_conflict(actor, number(request.POST.get("conflict", "")))
        conflict, decided_now = resolve(
            actor,
            conflict.pk,
            Keep(str(keep)),
            version=seen_version(request.POST, conflict.new_note_id),
            pinned_version=seen_version(request.POST, conflict.pinned_note_id),
        )
        said = _("The conflict is decided.") if decided_now else closing_message(conflict)
        messages.success(request, said)
    else:
        bulk.perform(request, actor, action, [note_id])
    return note_id
