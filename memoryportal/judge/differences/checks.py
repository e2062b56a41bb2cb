"""Runs the checks that suit two notes, and weighs what they find."""

import re

from memoryportal.judge.differences.order import by_order
from memoryportal.judge.differences.pairs import Difference, changed, lacking
from memoryportal.judge.differences.phrases import by_neighbours, by_one_word, by_small_words
from memoryportal.judge.differences.sides import change_sides
from memoryportal.judge.differences.statement import Statement
from memoryportal.judge.differences.terms import Sort
from memoryportal.judge.differences.values import (
    by_bounds,
    by_counts,
    by_duty,
    by_names,
    by_numbers,
    by_polarity,
    by_rivals,
    by_spans,
)


def between(first: str, second: str) -> Difference:
    if first.split() == second.split():
        return Difference.NONE
    a, b = Statement(first), Statement(second)
    if "other" in (a.language, b.language):
        found = _digits_and_identifiers(a, b)
    elif change_sides(a, b):
        return Difference.CLASH
    else:
        found = max(check(a, b) for check in _CHECKS)
    # Between notes that share few words, what looks like a clash may be a misreading.
    return found if found < Difference.CLASH or _are_alike(a, b) else Difference.DOUBT


def differ_in_notation_only(first: str, second: str) -> bool:
    """They name the same things, but write a number in two ways, which the model takes for two."""
    a, b = Statement(first), Statement(second)
    ours, theirs = ({term.digits or term.text for term in s.of(Sort.NUMBER)} for s in (a, b))
    is_respelled = bool(ours - theirs and theirs - ours)
    is_word_for_word = [term.text for term in a.terms] == [term.text for term in b.terms]
    is_plain = a.language == b.language != "other" and len(a.negations) == len(b.negations)
    return is_plain and bool(ours) and (is_respelled or is_word_for_word) and not changed(a, b)


def adds_or_negates(original: str, reworded: str) -> bool:
    a, b = Statement(original), Statement(reworded)
    return bool(lacking(b.content, a)) or len(a.negations) != len(b.negations)


def _are_alike(a: Statement, b: Statement) -> bool:
    return changed(a, b) <= max(len(a.content), len(b.content), 2) / 2


def _digits_and_identifiers(a: Statement, b: Statement) -> Difference:
    """In other languages, a value that only one note seems to have may be a word in the other."""

    def lacks_a_number(own: Statement, other: Statement) -> bool:
        figures = {re.sub(r"\D", "", term.digits) for term in other.of(Sort.NUMBER)}
        return any(
            term.digits and (term.dimension or re.sub(r"\D", "", term.digits) not in figures)
            for term in lacking(own.of(Sort.NUMBER), other)
        )

    identifiers = lacking(a.of(Sort.IDENTIFIER), b) and lacking(b.of(Sort.IDENTIFIER), a)
    if identifiers or (lacks_a_number(a, b) and lacks_a_number(b, a)):
        return Difference.CLASH
    return by_one_word(a, b) if a.language == b.language and changed(a, b) == 1 else Difference.NONE


_CHECKS = (
    by_numbers,
    by_counts,
    by_names,
    by_rivals,
    by_spans,
    by_bounds,
    by_duty,
    by_polarity,
    by_order,
    by_small_words,
    by_neighbours,
    by_one_word,
)
