from notes.models.history import Event, NoteEvent, Source
from notes.models.links import Link, NoteResource, Resource
from notes.models.note import (
    DeletedNote,
    Embedding,
    FiledBy,
    Joint,
    Kind,
    Note,
    NoteQuerySet,
    Proposal,
    Status,
)
from notes.models.runs import Run, RunEntry

__all__ = [
    "DeletedNote",
    "Embedding",
    "Event",
    "FiledBy",
    "Joint",
    "Kind",
    "Link",
    "Note",
    "NoteEvent",
    "NoteQuerySet",
    "NoteResource",
    "Proposal",
    "Resource",
    "Run",
    "RunEntry",
    "Source",
    "Status",
]
