"""Rank notes by words and by meaning together."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memoryportal.judge.lexicon import Lexicon

Vector: TypeAlias = NDArray[np.float32]

_WORD_WEIGHT = 0.35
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
        self._lexicon = Lexicon(texts)
        self._embedded = np.array([vector is not None for vector in vectors], dtype=bool)
        self._matrix = np.array([vector for vector in vectors if vector is not None], np.float32)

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
        listed = (matches & near_best) | (coverage >= _AMPLE_COVERAGE)
        return [position for position in _best_first(scores) if listed[position]]

    def nearest(self, text: str, vector: Vector | None, count: int) -> list[int]:
        """The closest notes, however far they are."""
        return _best_first(self.closeness(text, vector))[:count]

    def closeness(self, text: str, vector: Vector | None) -> Vector:
        """A score for each note, from about 0 for an unrelated one to over 1 for a copy."""
        coverage, similarity = self._signals(text, vector)
        return similarity + _WORD_WEIGHT * coverage

    def _signals(self, text: str, vector: Vector | None) -> tuple[Vector, Vector]:
        """For each note, its share of the text's words and its similarity in meaning."""
        coverage = self._lexicon.coverage(text)
        if vector is None or not self._embedded.any():
            return coverage, np.zeros_like(coverage)
        # Words stand in for a missing vector, so a note not yet embedded is not ranked last.
        similarity = coverage * np.float32(0.5)
        similarity[self._embedded] = np.einsum("nd,d->n", self._matrix, vector)
        return coverage, similarity


def _best_first(scores: Vector) -> list[int]:
    order: list[int] = np.argsort(-scores, kind="stable").tolist()
    return order
