"""Score texts by the words that they share with a query."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from memoryportal.judge import words

_SHORTEST_ROOT = 3
_SHORTEST_SHARED_BEGINNING = 5
_SAME_STEM = 0.9
_STILL_TYPING = 0.5


class Lexicon:
    def __init__(self, texts: Sequence[str]) -> None:
        self._size = len(texts)
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(texts):
            for term in set(words.terms(text)):
                self._positions[term].append(position)
        self._vocabulary = sorted(self._positions)

    def coverage(self, query: str) -> NDArray[np.float32]:
        """The share of the query that each text holds, 0 to 1, with rare words counting most."""
        covered = np.zeros(self._size, dtype=np.float32)
        stems = words.stems(query)
        total = 0.0
        for term in dict.fromkeys(words.terms(query)):
            strength = np.zeros(self._size, dtype=np.float32)
            forms = sorted(self._forms(term, stems.get(term, set())), key=lambda form: form[1])
            for form, likeness in forms:
                strength[self._positions[form]] = likeness
            holders = max(float(strength.sum()), 1.0)
            rarity = math.log(1 + (self._size + 1) / holders)
            covered += rarity * strength
            total += rarity
        return covered / total if total else covered

    def _forms(self, term: str, stems: set[str]) -> Iterator[tuple[str, float]]:
        """Known terms that may be the same word, each with its likeness."""
        if term in self._positions:
            yield term, 1.0
        if words.is_unspaced(term):
            yield from ((form, 1.0) for form in self._beginning_with(term))
            return
        yield from ((stem, _SAME_STEM) for stem in stems if stem in self._positions)
        for form in self._beginning_with(term[:_SHORTEST_ROOT]):
            if likeness := _likeness(term, stems, form):
                yield form, likeness

    def _beginning_with(self, beginning: str) -> list[str]:
        first = bisect_left(self._vocabulary, beginning)
        return self._vocabulary[first : bisect_left(self._vocabulary, beginning + "\U0010ffff")]


def _likeness(term: str, stems: set[str], form: str) -> float:
    """Judge by the shared beginning, which survives suffixes in any language."""
    shared = len(commonprefix((term, form)))  # noqa: RUF071 (words, not paths)
    overlap = 2 * shared / (len(term) + len(form))
    if shared == len(term):
        # "12" is no beginning of "120", nor "c" of "c#".
        continues = form[shared:]
        if continues in ("#", "++") or (term[-1].isdigit() and continues[:1].isdigit()):
            return 0.0
        return max(overlap, _STILL_TYPING) if shared >= _SHORTEST_ROOT else overlap / 2
    if not term.isalpha() or not form.isalpha():
        return 0.0
    has_root = shared == len(form) or any(
        len(stem) > _SHORTEST_ROOT and form.startswith(stem) for stem in stems
    )
    return overlap if has_root or shared >= _SHORTEST_SHARED_BEGINNING else 0.0
