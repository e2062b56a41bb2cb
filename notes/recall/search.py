"""Finding notes by words and by meaning, among those that the actor may see."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from memoryportal.background import local_models
from memoryportal.core import limits
from memoryportal.core.errors import Invalid
from memoryportal.judge.ranking import Vector
from memoryportal.workspaces.actor import Actor
from notes.filters import ANY_STATUS, NoteFilter
from notes.models import Note, NoteQuerySet, Status
from notes.paths import can_meet
from notes.recall.corpus import Corpus, CorpusWithArchive, Part

QUERY_LIMIT = limits.QUERY
NEAREST = 5
CLOSEST_PINS = 3


@dataclass(frozen=True, kw_only=True)
class Filters:
    q: str = ""
    status: str = Status.ACTIVE
    kind: str = ""
    topic: str = ""
    scope: str = ""
    project: str = ""
    # Only what agents wrote lately.
    new: bool = False


def find(actor: Actor, filters: Filters) -> list[int]:
    """The ids of matching notes: best first for a query, else newest first."""
    if filters.q.strip() and filters == Filters(q=filters.q, status=filters.status):
        return rank(actor, filters.q, status=filters.status)
    return list(find_with_topics(actor, filters))


def find_with_topics(actor: Actor, filters: Filters) -> dict[int, int]:
    """Like `find`, with each note's topic id."""
    topics = dict(_filtered(actor, filters).order_by("-pk").values_list("pk", "topic"))
    if not filters.q.strip():
        return topics
    return {pk: topics[pk] for pk in rank(actor, filters.q, status=filters.status) if pk in topics}


def count(actor: Actor, filters: Filters) -> int:
    """For filters without a query."""
    return _filtered(actor, filters).count()


def rank(actor: Actor, query: str, *, status: str = Status.ACTIVE) -> list[int]:
    query, embedder = query[:QUERY_LIMIT], local_models.query_embedder.value
    if ids := re.fullmatch(r"\s*#([0-9]{1,15})\s*", query):
        # The note of that id, and then those that name it, or a ticket of that number.
        with _searched(actor, status) as notes:
            itself = [int(ids[1])] * (int(ids[1]) in notes.ids)
            return list(dict.fromkeys(itself + notes.ids_at(notes.index.search(query, None))))
    vector, is_language = _embed(query), not embedder or embedder.knows_the_words(query)
    with _searched(actor, status) as notes:
        return notes.ids_at(notes.index.search(query, vector, is_language=is_language))


def nearest_editable(actor: Actor, text: str) -> list[dict[str, Any]]:
    """The notes closest to `text` that the actor could update instead of adding it."""
    vector = _embed(text)
    with _searched(actor, Status.ACTIVE) as active:
        closest = active.ids_at(active.index.nearest(text, vector, len(active.ids)))
    notes = Note.objects.visible_to(actor).active()
    if actor.is_person:
        notes = notes.filter(scope__in=[pk for pk in actor.scopes if actor.manages(pk)])
    else:
        notes = notes.filter(pinned=False)
    editable = {row["id"]: dict(row) for row in notes.values("id", "text", "version")}
    return [editable[note_id] for note_id in closest if note_id in editable][:NEAREST]


def closest_pins(actor: Actor, note: Note) -> list[dict[str, Any]]:
    """For the writer of a note that waits for its check, who may see a conflict for itself."""
    if note.status != Status.CHECKING:
        return []
    vector = _embed(note.text)
    binding = [pk for pk, scope in actor.scopes.items() if note.scope.answers_to(scope)]
    with Corpus.of(actor.workspace) as corpus:
        pins = corpus.active_in(binding, only_pins=True)
        found = pins.ids_at(pins.index.search(note.text, vector))
    meeting = (
        {"id": pin.pk, "text": pin.text}
        for pin in Note.objects.only("text", "paths").in_order_of(found)
        if can_meet(pin.paths, note.paths)
    )
    return list(islice(meeting, CLOSEST_PINS))


def _filtered(actor: Actor, filters: Filters) -> NoteQuerySet:
    chosen = NoteFilter(actor, vars(filters))
    if not chosen.is_valid():
        raise Invalid(_("%(field)s is unknown.") % {"field": min(chosen.errors)})
    notes: NoteQuerySet = chosen.qs
    return notes


@contextmanager
def _searched(actor: Actor, status: str) -> Iterator[Part]:
    if status == Status.ACTIVE:
        scopes = actor.scopes
        with Corpus.of(actor.workspace) as corpus:
            yield corpus.active_in(scopes)
        return
    note_ids = list(_filtered(actor, Filters(status=status)).values_list("pk", flat=True))
    kind = CorpusWithArchive if status in (*Note.RETIRED, ANY_STATUS) else Corpus
    with kind.of(actor.workspace) as corpus:
        yield corpus.among(note_ids)


def _embed(text: str) -> Vector | None:
    """None until this process has the model. Words alone decide then."""
    embedder = local_models.query_embedder.value
    return embedder.embed([text])[0] if embedder else None
