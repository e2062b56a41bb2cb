"""Picks the few notes that the larger model reads beside a note, however many there are."""

from itertools import islice

import numpy as np
from django.db.models import Q

from memoryportal.background import jobs, local_models
from memoryportal.judge.claims import searchable
from memoryportal.judge.ranking import Vector
from memoryportal.judge.verdicts import MOST_READ
from memoryportal.workspaces.models import Workspace
from notes import embeddings
from notes.models import Note, NoteQuerySet
from notes.paths import can_meet
from notes.recall.corpus import JudgedCorpus


def closest(
    note: Note, notes: NoteQuerySet, *, their_task: str, text: str = "", least: float = -np.inf
) -> tuple[list[Note], Vector]:
    """Those closest to the note, or to `text` of it, and how close each is.

    `their_task` compares one of `notes` with this one in turn. Those of an import that still wait
    for it may lack a vector, so that no check has to embed a whole import first.
    """
    notes = notes.exclude(pk=note.pk).exclude(_side_by_side(note))
    if not (note_ids := list(notes.values_list("pk", flat=True))):
        return [], np.zeros(0, np.float32)
    waiting = jobs.waiting_in_bulk(their_task, note.workspace_id).values("subject_id")
    embeddings.embed_missing(notes.exclude(pk__in=waiting))
    embedder = local_models.judge.require().embedder
    vector = embedder.embed([text])[0] if text else embeddings.known([note])[0].vector

    ranked = _ranked(note.workspace, note_ids, text or note.text, vector, least)
    meeting = (other for other in notes.in_order_of([*ranked]) if can_meet(note.paths, other.paths))
    found = list(islice(meeting, MOST_READ))
    return found, np.array([ranked[other.pk] for other in found], np.float32)


def closest_to(text: str, notes: NoteQuerySet, workspace: Workspace, least: float) -> list[Note]:
    """The two that are closest to a text which is no note."""
    if not (note_ids := list(notes.values_list("pk", flat=True))):
        return []
    embeddings.embed_missing(notes)
    vector = local_models.judge.require().embedder.embed([text])[0]
    return list(notes.in_order_of([*_ranked(workspace, note_ids, text, vector, least)][:2]))


def _ranked(
    workspace: Workspace, note_ids: list[int], text: str, vector: Vector, least: float
) -> dict[int, float]:
    """The closeness of each note, closest first."""
    workspace.refresh_from_db(fields=["revision", "last_change", "epoch"])
    with JudgedCorpus.of(workspace) as corpus:
        part = corpus.among(note_ids)
        closeness = part.index.bearing(searchable(text), vector, least)
    order = np.argsort(-closeness, kind="stable")[: np.isfinite(closeness).sum()]
    return dict(zip(part.ids[order].tolist(), closeness[order].tolist(), strict=True))


def are_compared(note: Note, other: Note) -> bool:
    """Whether `closest` could pick `other`."""
    beside_it = Note.objects.filter(_side_by_side(note), pk=other.pk)
    return can_meet(note.paths, other.paths) and not beside_it.exists()


def _side_by_side(note: Note) -> Q:
    """What one team's files say together is meant to stand together."""
    if not note.line_marks:
        return Q(pk__in=[])
    one_source = Q(file=note.file) | Q(instructs=True) if note.instructs else Q(file=note.file)
    return one_source & Q(scope=note.scope_id) & ~Q(line_marks="")
