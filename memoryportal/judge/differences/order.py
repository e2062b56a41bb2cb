"""Checks for the same things in another order."""

from collections.abc import Sequence

from memoryportal.judge.differences import vocabulary
from memoryportal.judge.differences.pairs import Difference, changed
from memoryportal.judge.differences.statement import Statement
from memoryportal.judge.differences.terms import Sort, Term

# Terms on each side of a swap.
FEW = 2


def by_order(a: Statement, b: Statement) -> Difference:
    if not changed(a, b) and (swapped := _swapped(a, b)):
        return swapped
    for word, first, second in _sequences(a):
        for other_word, other_first, other_second in _sequences(b):
            kept = _shared(a, first, other_first) + _shared(a, second, other_second)
            turned = _shared(a, first, other_second), _shared(a, second, other_first)
            is_sure = word == other_word or vocabulary.WEAK_PIVOTS.isdisjoint((word, other_word))
            if is_sure and all(turned) and sum(turned) > kept:
                return Difference.CLASH
    return Difference.NONE


def _shared(reader: Statement, ours: Sequence[Term], theirs: Sequence[Term]) -> int:
    return sum(any(reader.is_same(one, other) for other in theirs) for one in ours)


def _sequences(statement: Statement) -> list[tuple[str, list[Term], list[Term]]]:
    """For the first word such as "before" or "instead of": what comes first, and what second."""
    row, content = statement.row, statement.content
    taken = statement.places(vocabulary.DUTIES)
    taken |= statement.places(vocabulary.BOUNDS) if statement.bounds else set()
    pivots = [
        (span, side)
        for span, side in statement.phrases(vocabulary.PIVOTS)
        if span.start not in taken
    ]
    if statement.turkish:
        # "A'dan önce B" puts B first. An "önce" that opens its clause is answered by a "sonra".
        places = (n for n, term in enumerate(row) if term.text == "once" and n)
        pivots += [(range(n, n + 1), "right") for n in places]
    pivots.sort(key=lambda pivot: row[pivot[0].start].text in vocabulary.WEAK_PIVOTS)
    for span, side in pivots[:1]:
        left, right = row[: span.start], row[span.stop :]
        if not any(term in content for term in left):
            # "Before B, do A" is "do A before B".
            comma = next((n for n, term in enumerate(right) if term.sort == Sort.PAUSE), 0)
            left, right = right[comma:], right[:comma]
        left, right = ([term for term in part if term in content] for part in (left, right))
        return [(row[span.start].text, *((left, right) if side == "left" else (right, left)))]
    return []


def _swapped(a: Statement, b: Statement) -> Difference:
    """The same things, with two of them in each other's place."""
    if a.language == "en" and _turns_on_its_verb(a, b):
        return Difference.CLASH
    if len(a.terms) != len(b.terms):
        return Difference.NONE
    pairs = list(zip(a.terms, b.terms, strict=True))
    moved = [place for place, pair in enumerate(pairs) if not a.is_same(*pair)]
    if a.turkish and not moved:
        # Turkish tells who does what to whom by suffixes, and not by order.
        inflected = [one.text != other.text for one, other in pairs]
        return Difference(sum(inflected) >= 2 and not inflected[-1])
    if not 2 <= len(moved) <= 2 * FEW or not all(a.terms[n] in a.content for n in moved):
        return Difference.NONE
    if not (apart := {a.terms[n].text for n in range(moved[0], moved[-1]) if n not in moved}):
        return Difference(not a.turkish or a.terms[moved[0]].sort == Sort.NAME)
    return (
        Difference.NONE if apart <= {"and", "or", "ve", "veya", "ile", "is"} else Difference.CLASH
    )


def _turns_on_its_verb(a: Statement, b: Statement) -> bool:
    """ "A overrides B" against "B overrides A". A passive turns it back."""
    if any(term.text in ("by", "is", "are", "be", "and", "or") for term in a.terms + b.terms):
        return False
    if len(a.content) != len(b.content):
        return False
    apart = [
        n for n, pair in enumerate(zip(a.content, b.content, strict=True)) if not a.is_same(*pair)
    ]
    ours, theirs = (each.content[apart[0] : apart[-1] + 1] if apart else [] for each in (a, b))
    turned = ([*ours[n + 1 :], ours[n], *ours[:n]] for n in range(1, len(ours) - 1))
    return any(all(map(a.is_same, row, theirs)) for row in turned)
