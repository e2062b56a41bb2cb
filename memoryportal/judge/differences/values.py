"""Checks for another number, name, date, bound, duty or polarity."""

from collections.abc import Sequence
from itertools import pairwise

from memoryportal.judge.differences import vocabulary
from memoryportal.judge.differences.pairs import Difference, changed, lacking
from memoryportal.judge.differences.statement import Statement
from memoryportal.judge.differences.terms import Sort, Term
from memoryportal.judge.words import fold


def by_numbers(a: Statement, b: Statement) -> Difference:
    only_a, only_b = lacking(a.of(Sort.NUMBER), b), lacking(b.of(Sort.NUMBER), a)
    for one in only_a:
        for other in only_b:
            is_vague = one.is_implied or other.is_implied
            if not is_vague or (one.dimension and other.dimension):
                return Difference.CLASH
    return Difference(any(not term.is_implied for term in only_a + only_b))


def by_counts(a: Statement, b: Statement) -> Difference:
    """With the same numbers: "3 writers and 6 readers" is not "6 writers and 3 readers"."""

    def counted(statement: Statement) -> list[tuple[Term, Term]]:
        things = statement.content
        pairs = (pair for pair in pairwise(statement.row) if pair[1] in things)
        return [(n, thing) for n, thing in pairs if n.sort == Sort.NUMBER and not n.is_implied]

    same_thing = [(n, m) for n, x in counted(a) for m, y in counted(b) if a.is_same(x, y)]
    is_crossed = same_thing and not any(a.is_same(*numbers) for numbers in same_thing)
    return Difference.CLASH if is_crossed else Difference.NONE


def by_names(a: Statement, b: Statement) -> Difference:
    only_a, only_b = _unmatched_names(a, b), _unmatched_names(b, a)
    if a.language != b.language:
        # Languages, countries and abbreviations are translated.
        return Difference(
            any(term.sort == Sort.IDENTIFIER for term in only_a + only_b)
            or _has_rival_names(only_a, only_b)
        )
    if only_a and only_b:
        return Difference.CLASH
    # An abbreviation on one side alone mostly stands for words of the other.
    return Difference(any(not _is_abbreviation(name) for name in only_a + only_b))


def _is_abbreviation(name: Term) -> bool:
    return name.sort == Sort.NAME and name.written.isupper() and 1 < len(name.written) < 4


def _has_rival_names(ours: Sequence[Term], theirs: Sequence[Term]) -> bool:
    return all(any(not name.written.isupper() for name in names) for names in (ours, theirs))


def _unmatched_names(own: Statement, other: Statement) -> list[Term]:
    words = [term.text.casefold() for term in other.terms]
    initials, run_on = "".join(word[:1] for word in words), "".join(words)

    def is_there(name: Term) -> bool:
        is_date = any(own.listed_as(name, vocabulary.RIVALS[group]) for group in vocabulary.DATES)
        letters = name.written.removesuffix("s")
        spelled_out = 1 < len(letters) < 5 and letters.isupper() and fold(letters) in initials
        apart = name.sort == Sort.NAME and name.text in run_on and not _within(name.text, words)
        return is_date or spelled_out or apart

    names = lacking(own.of(Sort.NAME) + own.of(Sort.IDENTIFIER), other)
    return [name for name in names if not is_there(name)]


def _within(name: str, words: Sequence[str]) -> bool:
    return any(name in word for word in words)


def by_rivals(a: Statement, b: Statement) -> Difference:
    found = Difference.NONE
    for group in vocabulary.RIVALS:
        ours, theirs = a.rivals(group), b.rivals(group)
        if ours - theirs and theirs - ours and len(a.negations) % 2 == len(b.negations) % 2:
            return Difference.CLASH
        if ours != theirs and (group in vocabulary.DATES or (ours - theirs and theirs - ours)):
            found = Difference.DOUBT
    return found


def by_spans(a: Statement, b: Statement) -> Difference:
    """ "Monday to Friday" is not "Monday and Friday"."""

    def joints(statement: Statement) -> set[bool]:
        days = vocabulary.RIVALS["weekday"]
        is_between = any(term.text in ("between", "arasi", "arasinda") for term in statement.terms)
        return {
            is_between or joint.text not in ("and", "ve")
            for (first, joint), (_joint, last) in pairwise(pairwise(statement.terms))
            if statement.listed_as(first, days) and statement.listed_as(last, days)
        }

    ours, theirs = joints(a), joints(b)
    return Difference(bool(ours and theirs) and ours != theirs)


def by_bounds(a: Statement, b: Statement) -> Difference:
    for number, _bound in a.bounds:
        ours, theirs = ({kind for n, kind in s.bounds if s.is_same(n, number)} for s in (a, b))
        if ours - theirs and theirs - ours:
            return Difference.CLASH
    return Difference(bool(a.bounds) != bool(b.bounds) and changed(a, b) == 0)


def by_duty(a: Statement, b: Statement) -> Difference:
    if a.duties and b.duties and not a.duties & b.duties:
        return Difference.CLASH
    # A plain statement or order is a duty too.
    loose = [bool(each.duties & {"prefer", "may"}) for each in (a, b)]
    return Difference(loose[0] != loose[1])


def by_polarity(a: Statement, b: Statement) -> Difference:
    """With other words, a negation may be made up for: "not optional" is "required"."""
    unmatched = len(lacking(a.content, b) + lacking(b.content, a))
    is_even = (len(a.negations) - len(b.negations)) % 2 == 0
    if is_even or unmatched or a.language != b.language:
        return Difference.NONE
    ours, theirs = ({kind for _number, kind in each.bounds} for each in (a, b))
    return Difference.NONE if ours & theirs else Difference.CLASH
