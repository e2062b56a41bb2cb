"""Opening and closing conflicts. Everything here runs inside `changing(workspace)`."""

from dataclasses import replace

from django.db.models import QuerySet
from django.utils import timezone

from conflicts.models import Conflict
from memoryportal.judge.verdicts import Clash, Finding, Relation
from memoryportal.workspaces.models import Notification
from memoryportal.workspaces.notifications import managers_of, notify, settle
from notes import history, holds, lifecycle
from notes.models import Event, Link, Note, Status
from notes.paths import can_meet


def heed(finding: Finding, pin: Note, note: Note) -> None:
    """Hold the note for what the model found, or leave the pair to the review queue.

    Where people found a stronger suspicion against this pin unfounded, it counts one step less.
    """
    is_weak = not finding.sure and finding.probability < Conflict.objects.strongest_found_right(pin)
    if finding.relation == Relation.CONFLICT and not is_weak:
        raise_conflict(pin, note, finding=finding)
    elif finding.relation == (Relation.CONFLICT if is_weak else Relation.UNSURE):
        _question(pin, note, finding)


def _question(pin: Note, note: Note, finding: Finding) -> None:
    """One question for a note is enough, and only admins have a queue."""
    is_asked = note.conflicts_as_new.filter(closed_at=None).exists()
    if note.pinned_by_hand or note.scope.is_personal or is_asked:
        return
    if not Conflict.objects.open_or_found_right(pin, note).exists():
        _create(pin, note, finding, unsure=True)


def _create(pin: Note, note: Note, finding: Finding | None, **fields: bool) -> None:
    Conflict.objects.create(
        pinned_note=pin,
        new_note=note,
        wording=Conflict.wording_of(pin, note),
        probability=finding.probability if finding and finding.probability < 1 else None,
        clash=(finding and finding.clash) or [],
        **fields,
    )


def raise_conflict(
    pin: Note, note: Note, *, declared: bool = False, finding: Finding | None = None
) -> None:
    """Flag the pin and tell who decides, unless this pair is open or was found right before."""
    if holds.must_yield(pin, to=note) and note.pinned and note.status == Status.ACTIVE:
        # A dictation came in before the earlier pin's own check had run.
        pin, note = note, pin
        if finding and finding.clash:
            finding = replace(finding, clash=Clash(*reversed(finding.clash)))
    Conflict.objects.unsure().involving(pin).involving(note).delete()
    if Conflict.objects.open_or_found_right(pin, note).exists():
        return
    note.conflicts_as_new.unsure().delete()
    _create(pin, note, finding, declared=declared)
    Link.objects.get_or_create(origin=note, target=pin, kind=Link.Kind.DISPUTES)
    Note.objects.filter(pk=pin.pk).touch()
    lifecycle.record(pin, Event.FLAGGED, actor=None, other=note)
    if holds.must_yield(note, to=pin):
        note.status = Status.CONFLICTED
    lifecycle.save(note, Event.CONFLICTED, actor=None, other=pin)
    notify(managers_of(note.scope), Notification.Kind.CONFLICT, note.pk)


def close(conflict: Conflict) -> None:
    conflict.closed_at = timezone.now()
    conflict.save()
    note_id = conflict.new_note_id
    Link.objects.filter(
        origin=note_id, target=conflict.pinned_note_id, kind=Link.Kind.DISPUTES
    ).delete()
    Note.objects.filter(pk=conflict.pinned_note_id).touch()
    if not Conflict.objects.open().filter(new_note=note_id).exists():
        settle(note_id=note_id, kind=Notification.Kind.CONFLICT)


def lapse(conflicts: QuerySet[Conflict], note: Note) -> None:
    """Close conflicts that lost their cause through a change to `note`."""
    conflicts.filter(closed_at=None, unsure=True).delete()
    while conflict := conflicts.filter(closed_at=None).first():
        close(conflict)
        _check_afresh(note if conflict.new_note == note else conflict.new_note)


def hold_again(note: Note) -> None:
    """A held note that was put away and restored meets the same pins, if they say the same."""
    retirement = history.last_retirement(note)
    if not retirement or retirement.earlier_status != Status.CONFLICTED:
        return
    standing = Note.objects.pins_over(note.scope)
    for conflict in note.conflicts_as_new.filter(pinned_note__in=standing, unsure=False):
        pin = conflict.pinned_note
        if conflict.wording == Conflict.wording_of(pin, note) and can_meet(pin.paths, note.paths):
            raise_conflict(pin, note, declared=conflict.declared)


def is_held(note: Note) -> bool:
    return Conflict.objects.open().filter(new_note=note).exists()


def _check_afresh(note: Note) -> None:
    if note.status not in Note.LIVE or note.pinned_by_hand or is_held(note):
        return
    note.status = holds.entry_status(note, suspect=True)
    note.fresh_at = timezone.now()
    lifecycle.save(note, Event.REOPENED, actor=None)
