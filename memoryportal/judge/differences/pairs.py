"""What all checks of a pair of notes share."""

from collections.abc import Sequence
from enum import IntEnum

from memoryportal.judge.differences.statement import Statement
from memoryportal.judge.differences.terms import Term


class Difference(IntEnum):
    NONE = 0
    # One says something that the other does not.
    DOUBT = 1
    # Both give a value, and not the same.
    CLASH = 2


def lacking(terms: Sequence[Term], other: Statement) -> list[Term]:
    return [term for term in terms if not other.has(term)]


def changed(a: Statement, b: Statement) -> int:
    return max(len(lacking(a.content, b)), len(lacking(b.content, a)))
