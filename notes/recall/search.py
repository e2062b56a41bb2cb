"""Finding notes by words and by meaning, among those that the actor may see."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.background import local_models
from memoryportal.core import limits
from memoryportal.core.cache import RevisionCache
from memoryportal.core.errors import Invalid
from memoryportal.judge.ranking import Index, Vector
from memoryportal.workspaces.actor import Actor
from notes import embeddings
from notes.filters import NoteFilter
from notes.models import Note, NoteQuerySet, Status
from notes.paths import can_meet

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


@dataclass(frozen=True)
class _Corpus:
    note_ids: list[int]
    index: Index
    ends: dict[int, datetime]


_corpora = RevisionCache[_Corpus](size=32)
_pin_indexes = RevisionCache[Index](size=32)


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
    corpus, query = _corpus(actor, status), query[:QUERY_LIMIT]
    if ids := re.fullmatch(r"\s*#([0-9]{1,15})\s*", query):
        # The note of that id, and then those that name it, or a ticket of that number.
        others = (corpus.note_ids[position] for position in corpus.index.search(query, None))
        found = list(dict.fromkeys([*{int(ids[1])}.intersection(corpus.note_ids), *others]))
    else:
        embedder = local_models.query_embedder.value
        is_language = not embedder or embedder.knows_the_words(query)
        places = corpus.index.search(query, _embed(query), is_language=is_language)
        found = [corpus.note_ids[place] for place in places]
    now = timezone.now()
    ended = {pk for pk, end in corpus.ends.items() if end <= now and status == Status.ACTIVE}
    return [note_id for note_id in found if note_id not in ended]


def nearest_editable(actor: Actor, text: str) -> list[dict[str, Any]]:
    """The notes closest to `text` that the actor could update instead of adding it."""
    corpus = _corpus(actor, Status.ACTIVE)
    order = corpus.index.nearest(text, _embed(text), len(corpus.note_ids))
    notes = Note.objects.visible_to(actor).active()
    if actor.is_person:
        notes = notes.filter(scope__in=[pk for pk in actor.scopes if actor.manages(pk)])
    else:
        notes = notes.filter(pinned=False)
    editable = {row["id"]: dict(row) for row in notes.values("id", "text", "version")}
    closest = (corpus.note_ids[position] for position in order)
    return [editable[note_id] for note_id in closest if note_id in editable][:NEAREST]


def closest_pins(actor: Actor, note: Note) -> list[dict[str, Any]]:
    """For the writer of a note that waits for its check, who may see a conflict for itself."""
    if note.status != Status.CHECKING:
        return []
    pins = Note.objects.visible_to(actor).pins_over(note.scope).order_by("pk")
    # Pins seldom change, so their index outlasts the write that this answers.
    state = tuple(pins.values_list("pk", "text", "paths", "embedding__space"))

    def build() -> Index:
        rows = pins.values_list("pk", "embedding__vector", "embedding__space")
        known = {pk: embeddings.decode(vector, space) for pk, vector, space in rows}
        return Index([pin[1] for pin in state], [known.get(pin[0]) for pin in state])

    index = _pin_indexes.get(note.scope_id, uuid5(NAMESPACE_OID, repr(state)), build)
    found = (state[position] for position in index.search(note.text, _embed(note.text)))
    meeting = [{"id": pk, "text": text} for pk, text, at, _ in found if can_meet(at, note.paths)]
    return meeting[:CLOSEST_PINS]


def _filtered(actor: Actor, filters: Filters) -> NoteQuerySet:
    chosen = NoteFilter(actor, vars(filters))
    if not chosen.is_valid():
        raise Invalid(_("%(field)s is unknown.") % {"field": min(chosen.errors)})
    notes: NoteQuerySet = chosen.qs
    return notes


def _corpus(actor: Actor, status: str) -> _Corpus:
    """Built from visible notes alone, so that hidden ones cannot even shift a ranking."""

    def build() -> _Corpus:
        notes = _filtered(actor, Filters(status=status)).order_by("-pk")
        words, meaning = ("section", "text", "rationale"), ("embedding__vector", "embedding__space")
        rows = list(notes.values_list("pk", "expires_at", *words, *meaning))
        index = Index(
            ["\n".join(row[2:5]) for row in rows], [embeddings.decode(*row[5:]) for row in rows]
        )
        return _Corpus([row[0] for row in rows], index, {row[0]: row[1] for row in rows if row[1]})

    return _corpora.get((frozenset(actor.scopes), status), actor.workspace.revision, build)


def _embed(text: str) -> Vector | None:
    """None until this process has the model. Words alone decide then."""
    embedder = local_models.query_embedder.value
    return embedder.embed([text])[0] if embedder else None
