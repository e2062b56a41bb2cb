"""What a note's events say."""

from notes.models import Event, Note, NoteEvent

RETIRING = (Event.ARCHIVED, Event.EXPIRED, Event.SUPERSEDED, Event.MERGED, Event.SHARED)


def last_retirement(note: Note) -> NoteEvent | None:
    return note.events.filter(kind__in=RETIRING).last()
