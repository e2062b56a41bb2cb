"""When a note is kept out of runs: until its check, or until a person decides its conflict."""

from notes.history import last_retirement
from notes.models import Event, Kind, Note, Status

# Kinds that would steer a run, and so wait for their check.
HELD_KINDS = (Kind.RULE, Kind.CONSTRAINT, Kind.DECISION)


def entry_status(note: Note, *, suspect: bool = False) -> Status:
    """The status with which a new, reworded or returning note starts."""
    steers = suspect or note.kind in HELD_KINDS or not note.kind_stated
    if note.pinned_by_hand or not steers:
        return Status.ACTIVE
    pins = Note.objects.pins_over(note.scope)
    if note.pk:
        pins = pins.exclude(pk=note.pk)
    return Status.CHECKING if pins.exists() else Status.ACTIVE


def status_after_edit(note: Note) -> Status:
    """An agent's edit of an active note is checked like a new note."""
    return entry_status(note) if note.status == Status.ACTIVE else Status(note.status)


def returning_status(note: Note) -> Status:
    """The status that a retired note had, unless a pin has come since that it must meet first."""
    retirement = last_retirement(note)
    had = retirement.earlier_status if retirement else ""
    if had == Status.STALE and not note.pinned:
        return Status.STALE
    if retirement and had == Status.ACTIVE:
        pins_since = Note.objects.pins_over(note.scope).filter(serial__gt=retirement.pk)
        return entry_status(note) if pins_since.exists() else Status.ACTIVE
    # Version 0.1.0 did not record it.
    return entry_status(note, suspect=bool(had) or was_ever_held(note))


def was_ever_held(note: Note) -> bool:
    return note.events.filter(kind=Event.CONFLICTED).exists()


def must_yield(note: Note, *, to: Note) -> bool:
    """Whether `note` is held for contradicting the pin. A person's hand is never held."""
    if note.pinned_by_hand or not note.scope.answers_to(to.scope):
        return False
    established = note.pinned and note.status == Status.ACTIVE and note.written_at < to.written_at
    return not established
