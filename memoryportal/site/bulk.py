"""The Memory screen's actions on selected notes."""

from collections.abc import Callable, Sequence
from functools import partial

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memoryportal.core.errors import Forbidden, Invalid, NotFound
from memoryportal.workspaces.actor import Actor
from notes import actions, bulk
from notes.forms import require_topic, seen_versions
from notes.models import Note

CHANGED = gettext_lazy("The note changed since you saw it. Read it as it is now, then decide.")


def perform(request: HttpRequest, actor: Actor, action: str, note_ids: Sequence[int]) -> None:
    """Do it, and leave messages that say what happened."""
    topic = request.POST.get("topic", "")
    changes: dict[str, Callable[..., Note]] = {
        "archive": actions.archive_note,
        "restore": actions.restore_note,
        "approve": actions.approve_note,
        "move": partial(actions.file_under, topic=topic),
    }
    if action not in changes:
        raise Invalid(_("This action is unknown. Reload the page and try again."))
    if not note_ids or (action == "move" and not topic):
        raise Invalid(_("Select the notes first, and for a move also their new topic."))
    if action == "move":
        require_topic(actor, topic)

    seen = seen_versions(request.POST, Note.objects.visible_to(actor).filter(pk__in=note_ids))
    outcome = bulk.apply(actor, changes[action], {pk: seen.get(pk) for pk in note_ids})
    if all(isinstance(outcome.refusals.get(pk), Forbidden | NotFound) for pk in note_ids):
        raise outcome.refusals[note_ids[0]]
    for reason in outcome.reasons():
        messages.error(request, reason)
    if outcome.changed or not outcome.refusals:
        # The tags carry the ids to the message's Undo button.
        undo = " ".join(map(str, outcome.changed)) if action == "archive" else ""
        done = bulk.DONE[action] % {"count": len(outcome.changed)}
        messages.success(request, done, extra_tags=undo)
