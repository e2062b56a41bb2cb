"""The ways in which two notes can differ. Each check gives a `Difference`, or nothing."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from memoryportal.judge.differences import vocabulary
from memoryportal.judge.differences.statement import Statement
from memoryportal.judge.differences.terms import Sort, Term
from memoryportal.judge.words import fold

# So many words on each side may change before a sentence counts as reworded.
FEW = 2


class Difference(IntEnum):
    NONE = 0
    # One says something that the other does not.
    DOUBT = 1
    # Both give a value, and not the same.
    CLASH = 2


def between(first: str, second: str) -> Difference:
    if first.split() == second.split():
        return Difference.NONE
    a, b = Statement(first), Statement(second)
    if "other" in (a.language, b.language):
        found = _digits_and_identifiers(a, b)
    else:
        found = max(check(a, b) for check in _CHECKS)
    # Between notes that share few words, what looks like a clash may be a misreading.
    return found if found < Difference.CLASH or _are_alike(a, b) else Difference.DOUBT


def differ_in_notation_only(first: str, second: str) -> bool:
    """They name the same things, but write a number in two ways, which the model takes for two."""
    a, b = Statement(first), Statement(second)
    ours, theirs = ({term.digits or term.text for term in s.of(Sort.NUMBER)} for s in (a, b))
    is_plain = a.language == b.language != "other" and len(a.negations) == len(b.negations)
    return is_plain and bool(ours - theirs and theirs - ours) and not _changed(a, b)


def _are_alike(a: Statement, b: Statement) -> bool:
    return _changed(a, b) <= max(len(a.content), len(b.content), 2) / 2


def _digits_and_identifiers(a: Statement, b: Statement) -> Difference:
    """In other languages, a value that only one note seems to have may be a word in the other."""

    def lacks_a_number(own: Statement, other: Statement) -> bool:
        figures = {re.sub(r"\D", "", term.digits) for term in other.of(Sort.NUMBER)}
        return any(
            term.digits and (term.dimension or re.sub(r"\D", "", term.digits) not in figures)
            for term in _lacking(own.of(Sort.NUMBER), other)
        )

    identifiers = _lacking(a.of(Sort.IDENTIFIER), b) and _lacking(b.of(Sort.IDENTIFIER), a)
    if identifiers or (lacks_a_number(a, b) and lacks_a_number(b, a)):
        return Difference.CLASH
    return _one_word(a, b) if a.language == b.language and _changed(a, b) == 1 else Difference.NONE


def _lacking(terms: Sequence[Term], other: Statement) -> list[Term]:
    return [term for term in terms if not other.has(term)]


def _numbers(a: Statement, b: Statement) -> Difference:
    only_a, only_b = _lacking(a.of(Sort.NUMBER), b), _lacking(b.of(Sort.NUMBER), a)
    for one in only_a:
        for other in only_b:
            is_vague = one.is_implied or other.is_implied
            if not is_vague or (one.dimension and other.dimension):
                return Difference.CLASH
    return Difference(any(not term.is_implied for term in only_a + only_b))


def _counts(a: Statement, b: Statement) -> Difference:
    """With the same numbers: "3 writers and 6 readers" is not "6 writers and 3 readers"."""

    def counted(statement: Statement) -> list[tuple[Term, Term]]:
        things = statement.content
        pairs = (pair for pair in pairwise(statement.row) if pair[1] in things)
        return [(n, thing) for n, thing in pairs if n.sort == Sort.NUMBER and not n.is_implied]

    same_thing = [(n, m) for n, x in counted(a) for m, y in counted(b) if a.is_same(x, y)]
    is_crossed = same_thing and not any(a.is_same(*numbers) for numbers in same_thing)
    return Difference.CLASH if is_crossed else Difference.NONE


def _names(a: Statement, b: Statement) -> Difference:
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

    names = _lacking(own.of(Sort.NAME) + own.of(Sort.IDENTIFIER), other)
    return [name for name in names if not is_there(name)]


def _within(name: str, words: Sequence[str]) -> bool:
    return any(name in word for word in words)


def _rivals(a: Statement, b: Statement) -> Difference:
    found = Difference.NONE
    for group in vocabulary.RIVALS:
        ours, theirs = a.rivals(group), b.rivals(group)
        if ours - theirs and theirs - ours and len(a.negations) % 2 == len(b.negations) % 2:
            return Difference.CLASH
        if ours != theirs and (group in vocabulary.DATES or (ours - theirs and theirs - ours)):
            found = Difference.DOUBT
    return found


def _bounds(a: Statement, b: Statement) -> Difference:
    for number, _bound in a.bounds:
        ours, theirs = ({kind for n, kind in s.bounds if s.is_same(n, number)} for s in (a, b))
        if ours - theirs and theirs - ours:
            return Difference.CLASH
    return Difference(bool(a.bounds) != bool(b.bounds) and _changed(a, b) == 0)


def _duty(a: Statement, b: Statement) -> Difference:
    if a.duties and b.duties and not a.duties & b.duties:
        return Difference.CLASH
    # A plain statement or order is a duty too.
    loose = [bool(each.duties & {"prefer", "may"}) for each in (a, b)]
    return Difference(loose[0] != loose[1])


def _changed(a: Statement, b: Statement) -> int:
    return max(len(_lacking(a.content, b)), len(_lacking(b.content, a)))


def _polarity(a: Statement, b: Statement) -> Difference:
    """With other words, a negation may be made up for: "not optional" is "required"."""
    unmatched = len(_lacking(a.content, b) + _lacking(b.content, a))
    is_even = (len(a.negations) - len(b.negations)) % 2 == 0
    if is_even or unmatched or a.language != b.language:
        return Difference.NONE
    ours, theirs = ({kind for _number, kind in each.bounds} for each in (a, b))
    return Difference.NONE if ours & theirs else Difference.CLASH


def _order(a: Statement, b: Statement) -> Difference:
    if not _changed(a, b) and (swapped := _swapped(a, b)):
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


def _small_words(a: Statement, b: Statement) -> Difference:
    """Between the same things, "and" is not "or", "by" is not "to", and "only" has its place."""
    if _changed(a, b) or a.language != b.language or a.negations or b.negations:
        return Difference.NONE
    ours, theirs = (
        [each.listed_as(term, vocabulary.INTERCHANGEABLE) or term.text for term in each.terms]
        for each in (a, b)
    )
    joins = [{"and", "or"}.intersection(words) for words in (ours, theirs)]
    if all(joins) and joins[0] != joins[1] and not (a.bounds or b.bounds):
        return Difference.CLASH
    if len(ours) != len(theirs):
        return Difference.NONE
    apart = [
        place
        for place, pair in enumerate(zip(a.terms, b.terms, strict=True))
        if ours[place] != theirs[place] and not a.is_same(*pair)
    ]
    if sorted(ours) == sorted(theirs) and not vocabulary.ONLY.isdisjoint(ours):
        rest = [[word for word in words if word not in vocabulary.ONLY] for words in (ours, theirs)]
        return Difference(bool(apart) and rest[0] == rest[1])
    is_filler = [
        s.terms[n].text in vocabulary.FILLERS - vocabulary.LIGHT_VERBS
        for n in apart
        for s in (a, b)
    ]
    return Difference(len(apart) == 1 and all(is_filler))


def _neighbours(a: Statement, b: Statement) -> Difference:
    """However the rest is put: "sales team" is not "legal team", nor "8 bar" "8 psi"."""
    if a.language != b.language:
        return Difference.NONE
    ours, theirs = _beside_a_stranger(a, b), _beside_a_stranger(b, a)
    return Difference(any(a.is_same(one, other) for one in ours for other in theirs))


def _beside_a_stranger(own: Statement, other: Statement) -> list[Term]:
    """Nouns after, and bare numbers before, a word that the other note lacks."""
    strangers = [term for term in _lacking(own.content, other) if term.sort != Sort.NUMBER]
    found = []
    for before, after in pairwise(own.row):
        if before in strangers and own.listed_as(after, vocabulary.OWNERS):
            found.append(after)
        elif after in strangers and before.digits and not before.dimension:
            found.append(before)
    return found


def _one_word(a: Statement, b: Statement) -> Difference:
    """The same sentence but for a word or two, which may be a name or a condition."""
    only_a, only_b = _lacking(a.content, b), _lacking(b.content, a)
    rest_a = [term for term in a.content if term not in only_a and b.has(term)]
    rest_b = [term for term in b.content if term not in only_b and a.has(term)]
    in_step = len(rest_a) == len(rest_b) and all(map(a.is_same, rest_a, rest_b))
    if not (only_a or only_b) or not rest_a or a.language != b.language:
        return Difference.NONE
    if not (only_a and only_b):
        is_a_condition = any(term.text in vocabulary.CONDITIONS for term in only_a + only_b)
        short, long = (b, a) if only_a else (a, b)
        narrows = any(
            word in only_a + only_b and noun in long.content and short.has(noun)
            for word, noun in pairwise(long.row)
        )
        return Difference(is_a_condition or narrows or _is_inserted_into(short, long))
    if len(only_a) == len(only_b) == 1 and in_step:
        same_place = a.content.index(only_a[0]) == b.content.index(only_b[0])
        same_frame = same_place and len(a.terms) == len(b.terms)
        if same_frame and _names_a_thing(a, only_a[0]):
            return Difference.CLASH
        # One word in common says nothing of how the sentence is built.
        return Difference(
            same_frame or len(rest_a) > 1 or _fills_one_slot(a, only_a[0], b, only_b[0])
        )
    return Difference.NONE


def _fills_one_slot(a: Statement, one: Term, b: Statement, other: Term) -> bool:
    return _names_a_thing(a, one) and _names_a_thing(b, other)


def _is_inserted_into(short: Statement, long: Statement) -> bool:
    """Whether `long` is `short` with words put in, and not another way to say it."""
    rest = iter(long.terms)
    kept = (term for term in short.terms if term.text not in ("a", "an", "the", "all", "bir"))
    return all(any(short.is_same(term, other) for other in rest) for term in kept)


def _names_a_thing(statement: Statement, term: Term) -> bool:
    """By where it stands. Another verb is more often a synonym than a contradiction."""
    place = statement.terms.index(term)
    if statement.turkish:
        return place + 1 < len(statement.terms) and term != statement.content[-1]
    leads_to_it = place and statement.terms[place - 1].text in vocabulary.BEFORE_A_THING
    return bool(leads_to_it) or term == statement.content[-1]


_CHECKS = (
    _numbers,
    _counts,
    _names,
    _rivals,
    _bounds,
    _duty,
    _polarity,
    _order,
    _small_words,
    _neighbours,
    _one_word,
)
