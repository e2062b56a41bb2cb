"""Notes' embeddings. Only the worker computes them."""

from collections.abc import Sequence

import numpy as np

from memoryportal.background import jobs, local_models
from memoryportal.background.models import Job
from memoryportal.judge.claims import context_of
from memoryportal.judge.ranking import Vector
from memoryportal.judge.space import embedding_space
from memoryportal.judge.verdicts import Known
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Workspace
from notes.models import Embedding, Note, NoteQuerySet
from notes.placements import SEPARATOR

# A check that arrives meanwhile waits for so many.
BATCH = 16


def decode(stored: bytes | memoryview | None, space: str | None) -> Vector | None:
    """None if there is no vector that this version's model could use."""
    if stored is None or space != embedding_space():
        return None
    return np.frombuffer(stored, dtype="<f4")


def known(notes: Sequence[Note]) -> list[Known]:
    """The notes of one workspace as the judge takes them, embedding any that are new."""
    rows = Embedding.objects.filter(note__in=notes).values_list("note", "vector", "space")
    vectors = {pk: v for pk, stored, space in rows if (v := decode(stored, space)) is not None}
    missing = [note for note in notes if note.pk not in vectors]
    for start in range(0, len(missing), BATCH):
        vectors |= _embed(missing[start : start + BATCH])
    return [Known(note.text, vectors[note.pk], _context(note)) for note in notes]


def embed_missing(notes: NoteQuerySet) -> None:
    known(list(notes.exclude(embedding__space=embedding_space())))


def embed_some_missing(workspace_id: int) -> bool:
    """Say whether there were any."""
    if missing := list(_missing().filter(workspace=workspace_id)[:BATCH]):
        _embed(missing)
    return bool(missing)


def renew_outdated() -> None:
    """Scheduled. After an upgrade to newly trained weights, every note is embedded again."""
    for workspace in Workspace.objects.filter(pk__in=_missing().values("workspace")):
        _queue_renewal(workspace.pk)


def renew_some(workspace_id: int) -> None:
    if embed_some_missing(workspace_id):
        _queue_renewal(workspace_id)


@jobs.in_bulk()
def _queue_renewal(workspace_id: int) -> None:
    jobs.enqueue(renew_some, workspace_id, workspace_id=workspace_id, priority=Job.Priority.FILING)


def _context(note: Note) -> str:
    return context_of(note.section.rpartition(SEPARATOR)[2], note.paths)


def _missing() -> NoteQuerySet:
    return Note.objects.exclude(embedding__space=embedding_space())


def _embed(notes: Sequence[Note]) -> dict[int, Vector]:
    matrix = local_models.judge.require().embedder.embed([note.text for note in notes])
    vectors = {note.pk: vector for note, vector in zip(notes, matrix, strict=True)}
    with changing(notes[0].workspace):
        texts = dict(Note.objects.filter(pk__in=vectors).values_list("pk", "text"))
        Embedding.objects.bulk_create(
            (
                Embedding(note=note, vector=vector.astype("<f4").tobytes(), space=embedding_space())
                for note, vector in zip(notes, matrix, strict=True)
                if texts.get(note.pk) == note.text
            ),
            update_conflicts=True,
            update_fields=["vector", "space"],
            unique_fields=["note"],
        )
        Note.objects.filter(pk__in=vectors).touch()
    return vectors
