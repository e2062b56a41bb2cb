"""Notes' embeddings. Only the worker computes them."""

from collections.abc import Sequence

import numpy as np

from memoryportal.background import loading
from memoryportal.judge.ranking import Vector
from memoryportal.judge.verdicts import Known
from memoryportal.workspaces.locking import changing
from memoryportal.workspaces.models import Workspace
from notes.models import Embedding, Note

BATCH = 32


def decode(stored: bytes | memoryview) -> Vector:
    return np.frombuffer(stored, dtype="<f4")


def known(notes: Sequence[Note]) -> list[Known]:
    """The notes of one workspace as the judge takes them, embedding any that are new."""
    stored = Embedding.objects.in_bulk([note.pk for note in notes])
    vectors = {note_id: decode(embedding.vector) for note_id, embedding in stored.items()}
    missing = [note for note in notes if note.pk not in vectors]
    for start in range(0, len(missing), BATCH):
        vectors |= _embed(missing[start : start + BATCH])
    return [Known(note.text, vectors[note.pk]) for note in notes]


def embed_some_missing(workspace: Workspace) -> None:
    if missing := list(workspace.notes.filter(embedding=None)[:BATCH]):
        _embed(missing)


def _embed(notes: Sequence[Note]) -> dict[int, Vector]:
    matrix = loading.judge.require().embedder.embed([note.text for note in notes])
    vectors = {note.pk: vector for note, vector in zip(notes, matrix, strict=True)}
    with changing(notes[0].workspace):
        texts = dict(Note.objects.filter(pk__in=vectors).values_list("pk", "text"))
        Embedding.objects.bulk_create(
            (
                Embedding(note_id=note.pk, vector=vectors[note.pk].astype("<f4").tobytes())
                for note in notes
                if texts.get(note.pk) == note.text
            ),
            ignore_conflicts=True,
        )
    return vectors
