"""Rank notes by words and by meaning together."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from memoryportal.judge.lexicon import Lexicon

Vector: TypeAlias = NDArray[np.float32]

_WORD_WEIGHT = 0.35
# A rule and the note that breaks it share names more than meaning. Long texts share more by chance.
_WORD_WEIGHT_IN_CHECKS = 1.2
_LENGTH_WEIGHT = 0.3
_LEAST_COVERAGE = 0.15
_LEAST_SIMILARITY = 0.15
# Random letters come as close as 0.3 to some note.
_LEAST_FOR_NONSENSE = 0.4
_LEAST_SHARE_OF_BEST = 0.4
# A note with this much of the query is listed, however much better the best one is.
_AMPLE_COVERAGE = 0.6


class Index:
    """Notes to search. Every result is a position in the sequences given here."""

    def __init__(self, texts: Sequence[str], vectors: Sequence[Vector | None]) -> None:
        self._lexicon = Lexicon([])
        self._size = 0
        self._embedded = np.zeros(0, dtype=bool)
        self._matrix = np.zeros((0, 0), dtype=np.float32)
        self._among: NDArray[np.intp] | None = None
        for position, (text, vector) in enumerate(zip(texts, vectors, strict=True)):
            self.put(position, text, vector)

    def put(self, position: int, text: str, vector: Vector | None) -> None:
        """In place of the note there, or as the next one."""
        self._lexicon.put(position, text)
        self._size = max(self._size, position + 1)
        if vector is not None and not self._matrix.shape[1]:
            self._matrix = np.zeros((0, len(vector)), dtype=np.float32)
        self._embedded = with_room_for(position, self._embedded)
        self._matrix = with_room_for(self._size - 1, self._matrix)
        self._embedded[position] = vector is not None
        self._matrix[position] = 0 if vector is None else vector

    def among(self, positions: NDArray[np.intp]) -> Self:
        """An index of these notes alone, in this order, which holds until the next `put`.

        The others cannot even shift a ranking.
        """
        part = copy(self)
        part._among = positions
        return part

    def search(
        self, query: str, query_vector: Vector | None, *, is_language: bool = True
    ) -> list[int]:
        """The notes that match, best first."""
        coverage, similarity = self._signals(query, query_vector)
        least = _LEAST_SIMILARITY if is_language or coverage.any() else _LEAST_FOR_NONSENSE
        matches = (coverage >= _LEAST_COVERAGE) | (similarity >= least)
        if not query.strip() or not matches.any():
            return []
        scores = similarity + _WORD_WEIGHT * coverage
        near_best = scores >= _LEAST_SHARE_OF_BEST * scores[matches].max()
        listed = np.flatnonzero((matches & near_best) | (coverage >= _AMPLE_COVERAGE))
        positions: list[int] = listed[np.argsort(-scores[listed], kind="stable")].tolist()
        return positions

    def nearest(self, text: str, vector: Vector | None, count: int) -> list[int]:
        """The closest notes, however far they are."""
        return _best_first(self.closeness(text, vector))[:count]

    def closeness(self, text: str, vector: Vector | None) -> Vector:
        """A score for each note, from about 0 for an unrelated one to over 1 for a copy."""
        coverage, similarity = self._signals(text, vector)
        return similarity + _WORD_WEIGHT * coverage

    def bearing(self, text: str, vector: Vector | None, least: float = -np.inf) -> Vector:
        """How likely each note bears on this one. Minus infinity if less close than `least`."""
        coverage, similarity = self._signals(text, vector)
        lengths = self._lexicon.lengths(self._positions()) + 1
        damping = 1 + _LENGTH_WEIGHT * (lengths / lengths.mean() - 1) if len(lengths) else 1
        scores = similarity + _WORD_WEIGHT_IN_CHECKS * coverage / damping
        return np.where(similarity + _WORD_WEIGHT * coverage >= least, scores, -np.inf)

    def _positions(self) -> NDArray[np.intp]:
        return np.arange(self._size) if self._among is None else self._among

    def _signals(self, text: str, vector: Vector | None) -> tuple[Vector, Vector]:
        """For each note, its share of the text's words and its similarity in meaning."""
        among = self._positions()
        coverage, embedded = self._lexicon.coverage(text, among), self._embedded[among]
        if vector is None or not embedded.any():
            return coverage, np.zeros_like(coverage)
        # Copying rows out costs more than reading them, so only a few are.
        if len(among) < self._size // 4:
            similarity = np.einsum("nd,d->n", self._matrix[among], vector)
        else:
            similarity = np.einsum("nd,d->n", self._matrix[: self._size], vector)[among]
        # Words stand in for a missing vector, so a note not yet embedded is not ranked last.
        return coverage, np.where(embedded, similarity, coverage * np.float32(0.5))


def with_room_for(position: int, rows: NDArray[Any]) -> NDArray[Any]:
    """The same array if it reaches that far, or else a copy with zeros to spare."""
    if position < len(rows):
        return rows
    grown = np.zeros((position * 3 // 2 + 8, *rows.shape[1:]), rows.dtype)
    grown[: len(rows)] = rows
    return grown


def _best_first(scores: Vector) -> list[int]:
    order: list[int] = np.argsort(-scores, kind="stable").tolist()
    return order
