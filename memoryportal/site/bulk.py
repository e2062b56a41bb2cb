"""One action on several notes. Each is its own change, so one refusal does not undo the others."""

from collections import Counter
from collections.abc import Callable, Sequence

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

from memoryportal.core.errors import Forbidden, Invalid, NotFound, Refusal
from memoryportal.workspaces.actor import Actor
from notes import actions
from notes.models import Note

DONE = {
    "archive": ngettext_lazy("%(count)d note archived.", "%(count)d notes archived.", "count"),
    "restore": ngettext_lazy("%(count)d note restored.", "%(count)d notes restored.", "count"),
    "approve": ngettext_lazy("%(count)d note approved.", "%(count)d notes approved.", "count"),
    "move": ngettext_lazy("%(count)d note moved.", "%(count)d notes moved.", "count"),
}


def perform(request: HttpRequest, actor: Actor, action: str, note_ids: Sequence[int]) -> None:
    """Do it, and leave messages that say what happened."""
    topic = request.POST.get("topic", "")
    changes: dict[str, Callable[[Actor, int], Note]] = {
        "archive": actions.archive_note,
        "restore": actions.restore_note,
        "approve": actions.approve_note,
        "move": lambda actor, note_id: actions.edit_note(actor, note_id, actions.Edit(topic=topic)),
    }
    if action not in changes:
        raise Invalid(_("This action is unknown. Reload the page and try again."))
    if not note_ids or (action == "move" and not topic):
        raise Invalid(_("Select the notes first, and for a move also their new topic."))

    notes = Note.objects.visible_to(actor).filter(pk__in=note_ids)
    before = set(notes.values_list("pk", "status", "topic"))
    refusals: Counter[str] = Counter()
    for note_id in note_ids:
        try:
            changes[action](actor, note_id)
        except (Forbidden, NotFound):
            raise
        except Refusal as refusal:
            refusals[refusal.message] += 1
    changed = sorted(row[0] for row in set(notes.values_list("pk", "status", "topic")) - before)

    for reason, count in refusals.items():
        messages.error(request, f"{reason} ({count})" if count > 1 else reason)
    if changed or not refusals:
        # The tags carry the ids to the message's Undo button.
        undo = " ".join(map(str, changed)) if action == "archive" else ""
        messages.success(request, DONE[action] % {"count": len(changed)}, extra_tags=undo)
