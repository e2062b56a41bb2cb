"""Score texts by the words that they share with a query."""

import math
from array import array
from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

from memoryportal.judge import words

_SHORTEST_ROOT = 3
_SHORTEST_SHARED_BEGINNING = 5
_SAME_STEM = 0.9
_STILL_TYPING = 0.5
# With more new terms, sorting them all is quicker.
_MOST_INSERTED = 200


class Lexicon:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts: list[str] = []
        self._lengths = array("i")
        self._positions: dict[str, array[int]] = {}
        self._vocabulary: list[str] = []
        self._new_terms: list[str] = []
        for position, text in enumerate(texts):
            self.put(position, text)

    def put(self, position: int, text: str) -> None:
        """In place of the text there, or as the next one."""
        if position == len(self._texts):
            self._texts.append("")
            self._lengths.append(0)
        if text == self._texts[position]:
            return
        before, after = set(words.terms(self._texts[position])), set(words.terms(text))
        self._texts[position], self._lengths[position] = text, len(after)
        for term in before - after:
            self._positions[term].remove(position)
            if not self._positions[term]:
                del self._positions[term], self._sorted()[bisect_left(self._vocabulary, term)]
        for term in after - before:
            if term not in self._positions:
                self._positions[term] = array("i")
                self._new_terms.append(term)
            self._positions[term].append(position)

    def coverage(self, query: str, among: NDArray[np.intp] | None = None) -> NDArray[np.float32]:
        """The share of the query that each text holds, 0 to 1, with rare words counting most.

        With `among`, it is as if there were only the texts at these positions.
        """
        among = np.arange(len(self._texts)) if among is None else among
        covered = np.zeros(len(among), dtype=np.float32)
        stems = words.stems(query)
        total = 0.0
        for term in dict.fromkeys(words.terms(query)):
            strength = np.zeros(len(self._texts), dtype=np.float32)
            forms = sorted(self._forms(term, stems.get(term, set())), key=lambda form: form[1])
            for form, likeness in forms:
                strength[self._positions[form]] = likeness
            strength = strength[among]
            holders = max(float(strength.sum()), 1.0)
            rarity = math.log(1 + (len(among) + 1) / holders)
            covered += rarity * strength
            total += rarity
        return covered / total if total else covered

    def lengths(self, among: NDArray[np.intp]) -> NDArray[np.float32]:
        """How many different terms each text has."""
        return np.array(self._lengths, np.float32)[among]

    def _forms(self, term: str, stems: set[str]) -> Iterator[tuple[str, float]]:
        """Known terms that may be the same word, each with its likeness."""
        if term in self._positions:
            yield term, 1.0
        if words.is_unspaced(term):
            yield from ((form, 1.0) for form in self._beginning_with(term))
            return
        yield from ((stem, _SAME_STEM) for stem in stems if stem in self._positions)
        # No other form has any likeness, and there may be thousands that begin alike.
        roots = [
            s for s in stems if len(s) > _SHORTEST_ROOT and s.startswith(term[:_SHORTEST_ROOT])
        ]
        forms = {term[:length] for length in range(_SHORTEST_ROOT, _SHORTEST_SHARED_BEGINNING)}
        forms.update(*map(self._beginning_with, [term[:_SHORTEST_SHARED_BEGINNING], *roots]))
        for form in forms:
            if form in self._positions and (likeness := _likeness(term, stems, form)):
                yield form, likeness

    def _beginning_with(self, beginning: str) -> list[str]:
        terms = self._sorted()
        return terms[bisect_left(terms, beginning) : bisect_left(terms, beginning + "\U0010ffff")]

    def _sorted(self) -> list[str]:
        if len(self._new_terms) > _MOST_INSERTED:
            self._vocabulary += self._new_terms
            self._vocabulary.sort()
        else:
            for term in self._new_terms:
                insort(self._vocabulary, term)
        self._new_terms.clear()
        return self._vocabulary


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
