"""Large workspaces of varied notes, written straight into the tables with their real vectors."""

import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np

from memoryportal.core.text import digest
from memoryportal.judge.space import embedding_space
from memoryportal.judge.training import corpus
from tests.benchmarks.common import KINDS

PINS = 30
# Embedding 10,000 notes takes minutes, and is no part of what is timed.
KEPT_VECTORS = Path.home() / ".cache/memoryportal/benchmarks"


def varied_texts():
    """In many languages, from the project's own examples."""
    texts = [note.text for note in corpus.filed_notes()]
    texts += [text for pin in _pins() for text in (pin.pinned, *pin.notes)]
    distinct = list({text.lower().rstrip("."): text for text in texts}.values())
    random.Random(0).shuffle(distinct)
    return distinct


def queries():
    return [pin.query for pin in _pins()]


def fill(portal, team, count):
    arguments = [sys.executable, "-c", _FILL, team.slug, str(count)]
    subprocess.run(arguments, env=portal.environment, cwd=Path(__file__).parents[2], check=True)


def fill_here(slug, count):
    from memoryportal.workspaces.locks import changing
    from memoryportal.workspaces.models import Workspace
    from notes.models import Embedding, Note, Source

    workspace, texts = Workspace.objects.get(slug=slug), varied_texts()[:count]
    if len(texts) < count:
        sys.exit(f"There are {len(texts)} notes to choose from.")
    scope = workspace.scopes.get(owner=None, project=None)
    topics, dice = workspace.topics.all(), random.Random(0)
    notes = []
    for number, text in enumerate(texts):
        details = {"topic": dice.choice(topics), "kind": dice.choice(KINDS), "kind_stated": True}
        pinned = {"pinned": True, "confirmed": True, "by_agent": False} if number < PINS else {}
        notes.append(Note(workspace=workspace, scope=scope, **details, **pinned))
        notes[-1].set_text(text)
    vectors = _vectors(texts)
    with changing(workspace):
        Embedding.objects.bulk_create(
            Embedding(note=note, vector=vector.tobytes(), space=embedding_space())
            for note, vector in zip(Note.objects.bulk_create(notes), vectors, strict=True)
        )
        writer = {"writer": "agent", "member": workspace.members.earliest("pk")}
        Source.objects.bulk_create(Source(note=note, **writer) for note in notes)


def _vectors(texts):
    from django.conf import settings

    from memoryportal.judge.embedder import Embedder

    path = KEPT_VECTORS / f"{digest(embedding_space(), json.dumps(texts))}.npy"
    if not path.exists():
        embedder = Embedder.load(settings.MODELS_DIR)
        batches = [embedder.embed(texts[at : at + 16]) for at in range(0, len(texts), 16)]
        KEPT_VECTORS.mkdir(parents=True, exist_ok=True)
        np.save(path, np.concatenate(batches).astype("<f4"))
    return np.load(path)


def _pins():
    return [pin for pins in corpus.workspaces().values() for pin in pins if not pin.from_a_file]


_FILL = """
import sys, django
django.setup()
from tests.benchmarks.filling import fill_here
fill_here(sys.argv[1], int(sys.argv[2]))
"""
