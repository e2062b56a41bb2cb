"""What one note states: its values, its duty, its bounds and the order of its words."""

import re
from collections.abc import Iterator
from functools import cached_property
from os.path import commonprefix

import Stemmer

from memoryportal.judge.differences import parser, terms, vocabulary
from memoryportal.judge.differences.terms import Sort, Term

LONGEST_PHRASE = 3
# Words between a bound and its number.
BOUND_REACH = 5
# Such a name is the same with another ending, as Postgres is.
LONG_NAME = 8

_TURKISH_NEGATIVE = re.compile(
    r"\w{2,}(?:m[ae]z(?:l[ae]r|s[ai]n?)?|m[iu]yor\w*|m[ae]y[iu]n\w*|m[ae]y[iu]z|m[ae]m[ae]l[iu]\w*"
    r"|m[ae]y[ae](?:c[ae]k|n|lim)\w*|m[ae]s[iu]n|m[ae]d[ae]n|m[ae]mis\w*|s[iu]z(?:d[iu]r)?)"
)
_TURKISH_MAY = re.compile(r"\w{2,}[ae]bil(?:ir|iyor)\w*")
_TURKISH_MUST = re.compile(r"\w{2,}m[ae]l[iu](?:d[iu]r|y[iu]z|s[iu]n\w*)?")


class Statement:
    def __init__(self, text: str) -> None:
        self.language = parser.language_of(text)
        self.turkish = self.language == "tr"
        self.row = parser.read(text, turkish=self.turkish)
        self.terms = [term for term in self.row if term.sort != Sort.PAUSE]
        # A stemmer is not thread-safe, and its cache would keep words of deleted notes.
        self._stemmer = Stemmer.Stemmer("english", 0)

    def of(self, sort: Sort) -> list[Term]:
        return [term for term in self.terms if term.sort == sort]

    def phrases(self, table: dict[str, str]) -> Iterator[tuple[range, str]]:
        """Where in the row the table's phrases stand, and what they mean."""
        words, start = [term.text for term in self.row], 0
        while start < len(words):
            ends = range(min(start + LONGEST_PHRASE, len(words)), start, -1)
            end = next((end for end in ends if "_".join(words[start:end]) in table), 0)
            if end:
                yield range(start, end), table["_".join(words[start:end])]
            start = end or start + 1

    def places(self, table: dict[str, str]) -> set[int]:
        return {place for span, _meaning in self.phrases(table) for place in span}

    def rivals(self, group: str) -> set[str]:
        return {self.listed_as(term, vocabulary.RIVALS[group]) for term in self.terms} - {""}

    def listed_as(self, term: Term, table: dict[str, str]) -> str:
        return terms.listed_as(term.text, table, turkish=self.turkish)

    @cached_property
    def negations(self) -> list[int]:
        """But for those in "need not" and the like, which state a duty."""
        in_duties = self.places(vocabulary.DUTIES)
        return [n for n in range(len(self.row)) if n not in in_duties and self._negates(n)]

    @cached_property
    def duties(self) -> set[str]:
        found = set()
        for span, duty in self.phrases(vocabulary.DUTIES):
            if duty == "may" and self._is_subordinate(span.start):
                continue
            # "May not" and "nobody can" forbid.
            forbids = duty == "may" and bool(self.negations)
            found.add("must" if forbids or self._restricts(duty) else duty)
        for term in self.terms if self.turkish else ():
            if _TURKISH_MAY.fullmatch(term.text):
                found.add("must" if self._restricts("may") else "may")
            elif _TURKISH_MUST.fullmatch(term.text):
                found.add("must")
        return found

    @cached_property
    def bounds(self) -> list[tuple[Term, str]]:
        """Each bound with the number that it is nearest to."""
        numbers = [n for n, term in enumerate(self.row) if term.sort == Sort.NUMBER]
        stated = [n for n in numbers if not self.row[n].is_implied] or numbers
        found = []
        for span, bound in self.phrases(vocabulary.BOUNDS) if stated else ():
            place = min(stated, key=lambda n: n - span.stop if n > span.start else span.start - n)
            if abs(place - span.start) <= BOUND_REACH or bound in ("at most", "at least"):
                found.append((self.row[place], bound))
        if any("siz" not in self.row[place].text for place in self.negations):
            negated = [(n, vocabulary.NEGATED_BOUNDS.get(bound, bound)) for n, bound in found]
            # Of several bounds, any may be the one that is negated.
            return negated + found * (len(found) > 1)
        return found

    @cached_property
    def content(self) -> list[Term]:
        """The terms that name something, in their order."""
        tables = (vocabulary.BOUNDS if self.bounds else {}, vocabulary.DUTIES, vocabulary.PIVOTS)
        grammar = {place for table in tables for place in self.places(table)}
        return [
            term
            for place, term in enumerate(self.row)
            if place not in grammar
            and term.sort != Sort.PAUSE
            and not (term.sort == Sort.WORD and term.text in _EMPTY)
        ]

    def has(self, term: Term) -> bool:
        return any(self.is_same(term, own) for own in self.terms)

    def is_same(self, one: Term, other: Term) -> bool:
        if Sort.NUMBER in (one.sort, other.sort):
            return one.sort == other.sort and _is_same_number(one, other)
        if Sort.IDENTIFIER in (one.sort, other.sort):
            return one.text == other.text or _is_same_but_for_a_capital(one, other)
        if one.text == other.text or self._root(one) == self._root(other):
            return True
        shared = len(commonprefix([one.text, other.text]))  # noqa: RUF071 (words, not paths)
        if Sort.NAME in (one.sort, other.sort):
            short, long = sorted((one.text, other.text), key=len)
            is_inflected = self.turkish and terms.listed_as(long, {short: short}, turkish=True)
            return bool(is_inflected) or shared == len(short) >= LONG_NAME
        shortest = min(len(one.text), len(other.text))
        return self.turkish and shared >= min(5, max(3, shortest - 1))

    def _root(self, term: Term) -> str:
        if term.sort == Sort.NAME:
            return term.text.removesuffix("s")
        stem = str(self._stemmer.stemWord(term.text))
        return vocabulary.SYNONYMS.get(term.text) or vocabulary.SYNONYMS.get(stem) or stem

    def _negates(self, place: int) -> bool:
        word = self.row[place].text
        if word in vocabulary.NEGATIONS or not self.turkish or self.row[place].sort != Sort.WORD:
            return word in vocabulary.NEGATIONS
        ends_clause = place + 1 == len(self.row) or self.row[place + 1].sort == Sort.PAUSE
        is_order = ends_clause and word.endswith(("ma", "me"))
        return is_order or bool(_TURKISH_NEGATIVE.fullmatch(word))

    def _is_subordinate(self, place: int) -> bool:
        opening = {term.text for term in self.row[max(place - 5, 0) : place]}
        return not opening.isdisjoint(("that", "so", "until", "if", "when", "which", "who"))

    def _restricts(self, duty: str) -> bool:
        """ "May be at most" and "only admins can" are no permissions."""
        only = any(term.text in vocabulary.ONLY for term in self.terms)
        return duty == "may" and (only or any(bound == "at most" for _, bound in self.bounds))


_EMPTY = vocabulary.FILLERS | vocabulary.NEGATIONS | {"-", "once"}


def _is_same_number(one: Term, other: Term) -> bool:
    if terms.CLOCK in (one.dimension, other.dimension) and "" in (one.dimension, other.dimension):
        clock, bare = (one, other) if one.dimension else (other, one)
        hours, _point, minutes = (bare.written or str(bare.value)).partition(".")
        if not bare.written and bare.value.denominator == 2:
            hours, minutes = str(bare.value // 1), "30"
        told = int(hours) * 60 + int(minutes or 0) if hours.isdecimal() else -1
        return clock.value in (told, told + 720)
    # Python 3.10 is not Python 3.1.
    decimals = {term.written.partition(".")[2] for term in (one, other) if "." in term.written}
    return (one.value, one.dimension) == (other.value, other.dimension) and len(decimals) < 2


def _is_same_but_for_a_capital(one: Term, other: Term) -> bool:
    """GitHub is Github, and a sentence may open with Python3. `GetUser` is not `getUser`."""
    humps = [term for term in (one, other) if re.search("[a-z][A-Z]", term.text)]
    in_paths = any(re.search(r"[/_]|^-", term.text) for term in (one, other))
    return one.text.casefold() == other.text.casefold() and len(humps) < 2 and not in_paths
