"""Numbers in digits or words, with their sign and unit."""

import re
from dataclasses import replace
from fractions import Fraction

from memoryportal.judge.differences import vocabulary
from memoryportal.judge.differences.terms import CLOCK, Sort, Term, listed_as
from memoryportal.judge.words import fold

AMOUNT = re.compile(
    r"(?P<sign>[-+−–]?)(?P<before>[$€£₺¥₹%‰]?)(?P<inner>[-−]?)(?P<digits>\d+(?:[.,:]\d+)*)"
    r"(?:st|nd|rd|th)?-?(?P<after>(?:°?[^\W\d_]+|[$€£₺%‰])(?:[-/][^\W\d_]+)*)?"
)
_INFLECTED_NUMBER = re.compile(
    r"(bir|iki|uc|dort|bes|alti|yedi|sekiz|dokuz|on|yirmi|otuz|kirk|elli|altmis|yetmis"
    r"|seksen|doksan|bucuk)"
    r"(?:(?<!alti)s?[iu]?n?[dt][ae]n?|[dt][ae]n?|[dt][iu]r|y?[iu]|n?[iu]n)"
)
# Number words that are something else in the other language, with whether they are Turkish.
_OF_ONE_LANGUAGE = {"on": True, "bin": True, "once": False, "ten": False}


def number_term(value: Fraction, written: str = "", *, is_implied: bool = False) -> Term:
    return Term(Sort.NUMBER, str(value), written, value, is_implied=is_implied)


def of_digits(amount: re.Match[str], turkish: bool) -> Term | None:
    digits = amount["digits"]
    if clock := re.fullmatch(r"([0-2]?\d):([0-5]\d)", digits):
        return replace(number_term(Fraction(int(clock[1]) * 60 + int(clock[2]))), dimension=CLOCK)
    thousands = "." if turkish else ","
    if re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+(?:[^{thousands}:]\d+)?", digits):
        digits = digits.replace(thousands, "")
    if not re.fullmatch(r"\d{1,30}(?:[.,]\d{1,30})?", digits):
        return None
    is_negative = (amount["sign"] or amount["inner"]) not in ("", "+")
    return number_term(Fraction(digits.replace(",", ".")) * (-1 if is_negative else 1), digits)


def with_number_words(terms: list[Term], turkish: bool) -> list[Term]:
    """Twenty five, 2 thousand and iki yüz elli each become one number."""
    joined: list[Term] = []
    for term in terms:
        last = joined[-1] if joined and joined[-1].sort == Sort.NUMBER else None
        word = term.text if term.sort in (Sort.WORD, Sort.NAME) else ""
        inflected = turkish and _INFLECTED_NUMBER.fullmatch(word)
        if inflected and (last or inflected[1] not in ("bir", "on")):
            word = inflected[1]
        if word in _OF_ONE_LANGUAGE and _OF_ONE_LANGUAGE[word] != turkish:
            word = ""
        if (factor := vocabulary.MULTIPLIERS.get(word)) and (last or word != "k"):
            joined[-1 if last else len(joined) :] = [_multiplied(last, factor)]
        elif (value := vocabulary.NUMBERS.get(word)) is None:
            joined.append(term)
        elif last and not last.written and _goes_on(last.value, value):
            joined[-1] = number_term(last.value + value)
        else:
            is_vague = value <= 1 or bool(inflected)
            joined.append(replace(number_term(value, is_implied=is_vague), text=word))
    return joined


def _multiplied(last: Term | None, factor: int) -> Term:
    value = last.value if last else Fraction(1)
    # In "two thousand five hundred", only the five is multiplied.
    rest = value % 1_000 if factor == 100 and value > 1_000 else value
    return number_term(value - rest + (rest or 1) * factor)


def _goes_on(number: Fraction, added: Fraction) -> bool:
    return added < 1 or (number >= 10 and number % (10 if added < 10 else 100) == 0)


def _unit(term: Term | None, turkish: bool) -> tuple[str, Fraction] | None:
    if term is None or term.sort in (Sort.NUMBER, Sort.PAUSE):
        return None
    units = vocabulary.UNITS
    meaning = units.get(term.written) or listed_as(fold(term.text), units, turkish=turkish)
    dimension, _space, factor = meaning.partition(" ")
    return (dimension, Fraction(factor)) if meaning else None


def with_units(terms: list[Term], turkish: bool) -> list[Term]:
    done: list[Term] = []
    waiting = terms[::-1]
    while waiting:
        term = waiting.pop()
        if term.sort == Sort.NUMBER:
            term = _measured(term, done, waiting, turkish)
        elif (unit := _unit(term, turkish)) and _is_a_period(term, unit[0], done):
            term = Term(Sort.NUMBER, term.text, "", unit[1], unit[0], is_implied=True)
        done.append(term)
    return done


def _is_a_period(term: Term, dimension: str, before: list[Term]) -> bool:
    is_ordinal = term.text == "second" and not (before and before[-1].text in ("per", "every"))
    return dimension in ("time", "month") and len(term.text) > 1 and not is_ordinal


def _measured(number: Term, before: list[Term], after: list[Term], turkish: bool) -> Term:
    """Takes the number's sign and unit from the terms around it. `after` is in reverse."""

    def following(distance: int = 1) -> str:
        return after[-distance].text if len(after) >= distance else ""

    if before and before[-1].text in vocabulary.BELOW_ZERO:
        before.pop()
        number = replace(number, value=-number.value)
    if following() in ("am", "pm"):
        minutes = number.value if number.dimension else number.value * 60
        half = 720 * (after.pop().text == "pm")
        return _in_range(replace(number, value=minutes % 720 + half, dimension=CLOCK), before)
    kind = ""
    if len(after) > 1 and following() in {*vocabulary.WORKING, "calendar", "takvim"}:
        kind = (
            "working " * (after.pop().text in vocabulary.WORKING)
            if _unit(after[-2], turkish)
            else ""
        )
    unit = _unit(after[-1], turkish) if after and not number.dimension else None
    if unit:
        after.pop()
    elif before and re.fullmatch("yuzde|binde|usd|eur|gbp|chf|try|tl|[$€£₺]", before[-1].text):
        unit = _unit(before.pop(), turkish)
    if not unit and number.text in ("half", "yarim"):
        unit = "percent", Fraction(100)
    clock = turkish and re.fullmatch(r"([01]?\d|2[0-3])\.([0-5][05])", number.digits)
    if clock and not unit:
        return replace(number, value=Fraction(int(clock[1]) * 60 + int(clock[2])), dimension=CLOCK)
    if not unit:
        return number
    measured = replace(number, value=number.value * unit[1], dimension=kind + unit[0], written="")
    return _in_range(replace(measured, is_implied=number.is_implied), before, unit[1])


def _in_range(number: Term, before: list[Term], factor: Fraction | None = None) -> Term:
    """In "3 to 5 days", the three is days too."""
    if factor and len(before) > 1 and before[-1].text in vocabulary.RANGE_WORDS:
        start = before[-2]
        if start.sort == Sort.NUMBER and not start.dimension:
            value = start.value * factor
            before[-2] = replace(start, value=value, dimension=number.dimension, written="")
    return number
