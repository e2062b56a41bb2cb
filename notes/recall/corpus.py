"""A workspace's notes, indexed by words and by meaning."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from django.db.models import Q
from django.utils import timezone
from numpy.typing import NDArray

from memoryportal.judge.claims import searchable
from memoryportal.judge.ranking import Index, with_room_for
from notes import embeddings
from notes.mirrors import Mirror
from notes.models import Note, Status
from notes.placements import SEPARATOR

# What chooses among the notes without a query. A free place has the id 0.
_FACTS = np.dtype([("id", "i8"), ("scope", "i8"), ("active_until", "f8"), ("pinned", "?")])


class Part:
    """Some of a corpus, newest first. Use it only while you hold the corpus."""

    def __init__(self, index: Index, ids: NDArray[np.int64]) -> None:
        self.index, self.ids = index, ids

    def ids_at(self, positions: list[int]) -> list[int]:
        found: list[int] = self.ids[positions].tolist()
        return found


class Corpus(Mirror):
    """All but the archive, which is seldom searched and can be many times as large."""

    COLUMNS = (
        *("pk", "scope", "status", "pinned", "dismissed", "expires_at"),
        *("section", "text", "rationale", "embedding__vector", "embedding__space"),
    )

    def clear(self) -> None:
        self._index = Index([], [])
        self._facts = np.zeros(0, _FACTS)
        self._places: dict[int, int] = {}
        self._free: list[int] = []

    def wanted(self) -> Q:
        return ~Q(status__in=Note.RETIRED)

    def wants(self, row: Any) -> bool:
        return row.status not in Note.RETIRED

    def words_of(self, row: Any) -> str:
        return f"{row.section}\n{row.text}\n{row.rationale}"

    def take_in(self, rows: list[Any]) -> None:
        for row in rows:
            if self.wants(row):
                self._put(row)
            elif (place := self._places.pop(row.pk, None)) is not None:
                self._index.put(place, "", None)
                self._facts[place] = 0
                self._free.append(place)

    def active_in(self, scope_ids: Collection[int], *, only_pins: bool = False) -> Part:
        chosen = self._facts["active_until"] > timezone.now().timestamp()
        chosen &= np.isin(self._facts["scope"], list(scope_ids))
        return self._part(np.flatnonzero(chosen & self._facts["pinned"] if only_pins else chosen))

    def among(self, note_ids: Iterable[int]) -> Part:
        places = [self._places[pk] for pk in note_ids if pk in self._places]
        return self._part(np.array(places, np.intp))

    def _part(self, places: NDArray[np.intp]) -> Part:
        places = places[np.argsort(-self._facts["id"][places], kind="stable")]
        return Part(self._index.among(places), self._facts["id"][places])

    def _put(self, row: Any) -> None:
        if row.pk not in self._places:
            self._places[row.pk] = self._free.pop() if self._free else len(self._places)
        place, words = self._places[row.pk], self.words_of(row)
        vector = embeddings.decode(row.embedding__vector, row.embedding__space)
        self._index.put(place, words, vector)
        end = row.expires_at.timestamp() if row.expires_at else np.inf
        active_until = end if row.status == Status.ACTIVE else 0
        self._facts = with_room_for(place, self._facts)
        self._facts[place] = row.pk, row.scope, active_until, row.pinned


class CorpusWithArchive(Corpus):
    def wanted(self) -> Q:
        return Q()

    def wants(self, row: Any) -> bool:
        return True


class JudgedCorpus(Corpus):
    """What the worker compares: notes without rationales, and those that a person put away."""

    def words_of(self, row: Any) -> str:
        return searchable(row.text, row.section.rpartition(SEPARATOR)[2])

    def wanted(self) -> Q:
        return super().wanted() | Q(dismissed=True)

    def wants(self, row: Any) -> bool:
        return super().wants(row) or row.dismissed
