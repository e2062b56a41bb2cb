from typing import Any

from django.dispatch import receiver

from conflicts import lifecycle
from conflicts.models import Conflict
from conflicts.paraphrases import queue_comparison
from conflicts.tasks import queue_check, queue_sweep
from memoryportal.workspaces.models import Scope
from notes.models import Event, Note, Status
from notes.signals import note_saved, readers_changed

CAUSE_GONE = {
    Event.EDITED,
    Event.PATHS_SET,
    Event.UNPINNED,
    Event.RESCOPED,
    Event.ARCHIVED,
    Event.SHELVED,
    Event.EXPIRED,
    Event.SUPERSEDED,
    Event.MERGED,
    Event.SHARED,
    Event.STALE,
    Event.DELETED,
}
NEEDS_CHECK = {
    Event.AMENDED,
    Event.CREATED,
    Event.EDITED,
    Event.PATHS_SET,
    Event.END_SET,
    Event.PINNED,
    Event.UNPINNED,
    Event.RESTORED,
    Event.APPROVED,
    Event.REOPENED,
    Event.RESCOPED,
}
ENTERS_RUNS = NEEDS_CHECK | {Event.CLEARED, Event.RELEASED, Event.KEPT}


@receiver(note_saved)
def follow_note(
    note: Note, event: Event, conflicts_with: Note | None = None, **kwargs: Any
) -> None:
    if conflicts_with:
        lifecycle.raise_conflict(conflicts_with, note, declared=True)
    if event == Event.RESTORED:
        lifecycle.hold_again(note)
    if event in CAUSE_GONE:
        lifecycle.lapse(Conflict.objects.involving(note), note)
    elif note.pinned and note.status != Status.ACTIVE:
        # A dictated pin that is held itself can hold no other note.
        lifecycle.lapse(note.conflicts_as_pin.all(), note)
    if event in NEEDS_CHECK and note.status in Note.LIVE:
        queue_check(note)
    if event in ENTERS_RUNS and note.status == Status.ACTIVE:
        if note.pinned:
            queue_sweep(note)
        else:
            queue_comparison(note)


@receiver(readers_changed)
def follow_readers(scope: Scope, **kwargs: Any) -> None:
    """A pin holds no note of someone who cannot see it."""
    for pin in scope.notes.active().in_detail().filter(pinned=True):
        held = pin.conflicts_as_pin.filter(closed_at=None).select_related("new_note__scope")
        unbound = [each.pk for each in held if not each.new_note.scope.answers_to(scope)]
        lifecycle.lapse(Conflict.objects.filter(pk__in=unbound), pin)
        queue_check(pin)
        queue_sweep(pin)
