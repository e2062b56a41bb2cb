"""Checks for one plain word that was put in or exchanged."""

from itertools import pairwise

from memoryportal.judge.differences import vocabulary
from memoryportal.judge.differences.pairs import Difference, changed, lacking
from memoryportal.judge.differences.statement import Statement
from memoryportal.judge.differences.terms import Sort, Term


def by_small_words(a: Statement, b: Statement) -> Difference:
    """Between the same things, "and" is not "or", "by" is not "to", and "only" has its place."""
    if changed(a, b) or a.language != b.language or a.negations or b.negations:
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


def by_neighbours(a: Statement, b: Statement) -> Difference:
    """However the rest is put: "sales team" is not "legal team", nor "8 bar" "8 psi"."""
    if a.language != b.language:
        return Difference.NONE
    ours, theirs = _beside_a_stranger(a, b), _beside_a_stranger(b, a)
    return Difference(any(a.is_same(one, other) for one in ours for other in theirs))


def _beside_a_stranger(own: Statement, other: Statement) -> list[Term]:
    """Nouns after, and bare numbers before, a word that the other note lacks."""
    strangers = [term for term in lacking(own.content, other) if term.sort != Sort.NUMBER]
    found = []
    for before, after in pairwise(own.row):
        if before in strangers and own.listed_as(after, vocabulary.OWNERS):
            found.append(after)
        elif after in strangers and before.digits and not before.dimension:
            found.append(before)
    return found


def by_one_word(a: Statement, b: Statement) -> Difference:
    """The same sentence but for a word or two, which may be a name or a condition."""
    only_a, only_b = lacking(a.content, b), lacking(b.content, a)
    rest_a = [term for term in a.content if term not in only_a and b.has(term)]
    rest_b = [term for term in b.content if term not in only_b and a.has(term)]
    in_step = len(rest_a) == len(rest_b) and all(map(a.is_same, rest_a, rest_b))
    if not (only_a or only_b) or not rest_a or a.language != b.language:
        return Difference.NONE
    if not (only_a and only_b):
        is_a_condition = any(term.text in vocabulary.CONDITIONS for term in only_a + only_b)
        short, long = (b, a) if only_a else (a, b)
        narrows = any(_narrows(long, word, short) for word in only_a + only_b)
        return Difference(is_a_condition or narrows or _is_inserted_into(short, long))
    if len(only_a) == len(only_b) == 1 and in_step:
        same_place = a.content.index(only_a[0]) == b.content.index(only_b[0])
        same_frame = same_place and len(a.terms) == len(b.terms)
        if same_frame and _names_a_thing(a, only_a[0]):
            return Difference.CLASH
        return Difference(same_frame or _fills_one_slot(a, only_a[0], b, only_b[0]))
    return Difference.NONE


def _narrows(long: Statement, word: Term, short: Statement) -> bool:
    """Whether it stands before a thing that both name, as in "domestic orders", and is no verb."""
    place = long.row.index(word)
    before, noun = long.row[place - 1 : place], long.row[place + 1 : place + 2]
    if not noun or noun[0].sort == Sort.NUMBER or noun[0] not in long.content:
        return False
    opens_a_thing = not before or before[0].text in vocabulary.BEFORE_A_THING | {"every", "each"}
    is_compound = bool(before) and before[0] in long.content and not word.text.endswith("s")
    return (opens_a_thing or is_compound) and short.has(noun[0])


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
