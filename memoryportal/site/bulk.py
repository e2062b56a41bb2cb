"""One action on several notes. Each is its own change, so one refusal does not undo the others."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from memoryportal.core.errors import Forbidden, Invalid, NotFound, Outdated, Refusal
from memoryportal.workspaces.actor import Actor
from notes import actions
from notes.forms import seen_version
from notes.models import Note

CHANGED = gettext_lazy("The note changed since you saw it. Read it as it is now, then decide.")
DONE = {
    "archive": ngettext_lazy("%(count)d note archived.", "%(count)d notes archived.", "count"),
    "restore": ngettext_lazy("%(count)d note restored.", "%(count)d notes restored.", "count"),
    "approve": ngettext_lazy("%(count)d note approved.", "%(count)d notes approved.", "count"),
    "move": ngettext_lazy("%(count)d note moved.", "%(count)d notes moved.", "count"),
}


def perform(request: HttpRequest, actor: Actor, action: str, note_ids: Sequence[int]) -> None:
    """Do it, and leave messages that say what happened."""
    topic = request.POST.get("topic", "")
    changes: dict[str, Callable[..., Note]] = {
        "archive": actions.archive_note,
        "restore": actions.restore_note,
        "approve": actions.approve_note,
        "move": lambda actor, note_id, version: actions.edit_note(
            actor, note_id, actions.Edit(topic=topic, version=version)
        ),
    }
    if action not in changes:
        raise Invalid(_("This action is unknown. Reload the page and try again."))
    if not note_ids or (action == "move" and not topic):
        raise Invalid(_("Select the notes first, and for a move also their new topic."))

    notes = Note.objects.visible_to(actor).filter(pk__in=note_ids)
    before = set(notes.values_list("pk", "status", "topic"))
    refusals: dict[int, Refusal] = {}
    for note_id in note_ids:
        try:
            changes[action](actor, note_id, version=seen_version(request.POST, note_id))
        except Refusal as refusal:
            refusals[note_id] = refusal
    changed = sorted(row[0] for row in set(notes.values_list("pk", "status", "topic")) - before)

    if all(isinstance(refusals.get(pk), Forbidden | NotFound) for pk in note_ids):
        raise refusals[note_ids[0]]
    left = defaultdict(list)
    for note_id, refused in refusals.items():
        left[CHANGED if isinstance(refused, Outdated) else refused.message].append(f"#{note_id}")
    for reason, ids in left.items():
        names = {"notes": ", ".join(ids), "reason": reason}
        messages.error(request, _("Left unchanged: %(notes)s. %(reason)s") % names)
    if changed or not refusals:
        # The tags carry the ids to the message's Undo button.
        undo = " ".join(map(str, changed)) if action == "archive" else ""
        messages.success(request, DONE[action] % {"count": len(changed)}, extra_tags=undo)
