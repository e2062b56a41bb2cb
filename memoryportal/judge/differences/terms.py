"""Reads a note as a row of terms: quantities, identifiers, names and plain words."""

import re
import unicodedata
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction

from memoryportal.judge.differences import vocabulary
from memoryportal.judge.words import fold


class Sort(Enum):
    WORD = auto()
    NAME = auto()
    IDENTIFIER = auto()
    NUMBER = auto()
    PAUSE = auto()


@dataclass(frozen=True)
class Term:
    sort: Sort
    # Folded, unless its case matters.
    text: str
    written: str = ""
    # For a number: its worth in the dimension's base unit.
    value: Fraction = Fraction(0)
    dimension: str = ""
    # Such as "one" or "daily", which a paraphrase may leave out or put in other words.
    is_implied: bool = False
    # As it stands in the text, if that is in digits.
    digits: str = ""


CLOCK = "clock"
_SIGNS = {
    language: re.compile(pattern)
    for language, pattern in {
        "en": r"\b(?:the|is|are|of|and|to|for|with|we|our|must|not|in|at|has|have|use|never)\b",
        "tr": r"(?<![\w'])[a-zçöü]*[ğışç]\w*|'[dt][ae]n?\b|'n?[ıiuü]n\b|\b(?:ve|bir|ile|her|saat"
        r"|en az|en fazla|[a-zçöü]{2,}(?:[dtln][iuü]r|l[ae]r[dei]\w*|[iuü]z|l[iuü]k|m[ae]z))\b",
        "other": r"\b(?:der|die|das|ist|und|wird|werden|nicht|mit|für|bei|im|les?|la|est|sont|pas"
        r"|du|des|et|el|los|las|se|es|por|con|una?|il|di|não|em|het|een|van|się|nie)\b"
        r"|[\u0370-\u06ff\u0900-\u0e7f\u3040-\ud7af]{2}",
    }.items()
}
_SPELLED_OUT = [
    (re.compile(pattern, re.IGNORECASE), meaning)
    for pattern, meaning in (
        (r"\bcan(?:not|'t)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\b(?:noon|midday)\b", "12:00"),
        (r"\b(?:midnight|gece yarısı\w*)", "00:00"),
        (r"\ban (\w+) and a half\b", r"1.5 \1"),
        (r"\b(?:a )?quarter of an hour\b", "15 minutes"),
        (r"\ba quarter of\b", "25% of"),
        (r"\bevery other\b", "every 2"),
        (r"\bnot all\b", "some"),
        (r"\bhalf an? ", "0.5 "),
        (r"\b(\d\d)\.(0\d|1[0-2])\.(\d{4})\b", r"\3-\2-\1"),
        (r"\b(?:no one|nobody) (?:but|except)\b", "only"),
        (r"\bno one\b", "nobody"),
        (r"\b(?:as soon as|once(?= (?!an? |per |every |each |more )\w))", "after"),
        (r"\b(?:one|1) in (?:ten|10)\b", "10%"),
        (r"\böğleden sonra\b", "akşam"),
        (r"\b([kmg]bit|\w+bits?) (?:per|a) second\b", r"\1"),
        (r"(?<=\d)(?-i:M)\b", " million"),
        (r"(?<=[a-zçğıöşü]{2}[dt][ae]) bir\b", ""),
        (r"(?<=[\u3040-\u9fff])(?=[!-~])|(?<=[!-~])(?=[\u3000-\u9fff])", " "),
        (r"\bper cent\b", "percent"),
        (r"\b([ap])\.m\b\.?", r"\1m"),
        (r"(?:° ?|\bdegrees? )([CF])(?:elsius|ahrenheit)?\b", r" °\1"),
        (r"\b(?:e\.g|i\.e|etc)\.", ""),
        (r"\be-(?=mail|posta)", "e"),
        (r"(?<=\d)\+(?!\S)", " or more"),
        (r"(?<=\d)[-–](?=[$€£₺%]?\d[\d.,:]*(?![\w-]*-\d))(?<!\d{4}-\d\d-)", " - "),
    )
]
_CHUNK = re.compile(r"`[^`]+`|[^\s`]+")
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_AMOUNT = re.compile(
    r"(?P<sign>[-+−–]?)(?P<before>[$€£₺¥₹%‰]?)(?P<inner>[-−]?)(?P<digits>\d+(?:[.,:]\d+)*)"
    r"(?:st|nd|rd|th)?-?(?P<after>(?:°?[^\W\d_]+|[$€£₺%‰])(?:[-/][^\W\d_]+)*)?"
)
_IDENTIFIER = re.compile(r"[\w)\]][_./\\:@=*]+[\w*]|^[-./#@~$*_:<]+[^\W\d]|[a-z][A-Z]|\d|[+#/*_]$")
_MONTHS = {number: word for word, number in reversed(vocabulary.RIVALS["month"].items())}


def language_of(text: str) -> str:
    """English, unless there are more signs of Turkish or of another language."""
    lowered = text[:1].lower() + text[1:]
    return max(_SIGNS, key=lambda language: len(_SIGNS[language].findall(lowered)))


def read(text: str, *, turkish: bool) -> list[Term]:
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    for pattern, meaning in _SPELLED_OUT:
        text = pattern.sub(meaning, text)
    terms: list[Term] = []
    for chunk in _CHUNK.findall(text):
        opens = not terms or (terms[-1].sort == Sort.PAUSE and terms[-1].text != ",")
        terms += _of_chunk(chunk, opens=opens, turkish=turkish)
    return _with_units(_with_number_words(terms, turkish), turkish)


def listed_as(word: str, table: dict[str, str], *, turkish: bool) -> str:
    """The table's meaning for a word, with or without its plural or its Turkish suffixes."""
    if meaning := table.get(word) or (len(word) > 2 and table.get(word.removesuffix("s"))):
        return meaning
    for length in range(len(word) - 1, 1, -1) if turkish else ():
        if word[:length] in table and _SUFFIXES.fullmatch(word, length):
            return table[word[:length]]
    return ""


_SUFFIXES = re.compile(
    r"(?:l[ae]r)?(?:l[iu]k?|s?[iu]n?)?(?:[dt][ae](?:n|ki)?|y?[aeiu]|n?[iu]n|y?l[ae])?(?:[dt][iu]r)?"
)


def _of_chunk(chunk: str, *, opens: bool, turkish: bool) -> list[Term]:
    if chunk[0] == "`":
        pieces = chunk.strip("`").split()
        return [Term(_sort_in_code(piece), _case(piece), piece) for piece in pieces]
    if chunk[0] == "'" and not chunk.rstrip(".,").endswith("'") and turkish:
        return []  # the suffix of something in backticks
    bare = chunk.lstrip("\"'“‘([").rstrip("\"'”‘)].,;:!?(")
    closing = chunk.rstrip("\"'”)]")[-1:]
    is_ordinal = turkish and bare.isdecimal()
    pause = [Term(Sort.PAUSE, closing)] * (closing in tuple(".,;:!?") and not is_ordinal)
    return _of_word(bare.partition("'")[0], opens=opens, turkish=turkish) + pause


def _of_word(word: str, *, opens: bool, turkish: bool) -> list[Term]:
    if day := _ISO_DAY.fullmatch(word):
        year, month, date = (int(part) for part in day.groups())
        named = Term(Sort.WORD, _MONTHS.get(str(month), word))
        return [_number(Fraction(date)), named, _number(Fraction(year))]
    if re.fullmatch(r"[vV]\d[\d.]*", word):
        word = word[1:]
    if (amount := _AMOUNT.fullmatch(word)) and (number := _of_digits(amount, turkish)):
        units = re.split("[-/]", amount["after"] or "")
        scale = [units.pop(0)] if units[0].lower() in vocabulary.MULTIPLIERS else []
        around = (*scale, amount["before"], *units)
        return [
            replace(number, digits=amount["digits"]),
            *(Term(Sort.WORD, fold(u), u) for u in around if u),
        ]
    if _IDENTIFIER.search(word):
        return [Term(Sort.IDENTIFIER, _case(word), word)]
    if word == "May" and not opens:
        return [Term(Sort.WORD, "mayis")]
    parts = [part for part in re.split("[-–—]", word) if part] or ["-"] * bool(word)
    return [
        Term(Sort.NAME if _is_name(part, opens) else Sort.WORD, fold(part), part) for part in parts
    ]


def _is_name(word: str, opens: bool) -> bool:
    return word != "I" and word[0].isupper() and (not opens or (len(word) > 1 and word.isupper()))


def _sort_in_code(piece: str) -> Sort:
    return Sort.NAME if piece.isalpha() and not _IDENTIFIER.search(piece) else Sort.IDENTIFIER


def _case(word: str) -> str:
    word = word.removesuffix("()")
    return word if _IDENTIFIER.search(word) else fold(word)


def _number(value: Fraction, written: str = "", *, is_implied: bool = False) -> Term:
    return Term(Sort.NUMBER, str(value), written, value, is_implied=is_implied)


def _of_digits(amount: re.Match[str], turkish: bool) -> Term | None:
    digits = amount["digits"]
    if clock := re.fullmatch(r"([0-2]?\d):([0-5]\d)", digits):
        return replace(_number(Fraction(int(clock[1]) * 60 + int(clock[2]))), dimension=CLOCK)
    thousands = "." if turkish else ","
    if re.fullmatch(rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{3}})+(?:[^{thousands}:]\d+)?", digits):
        digits = digits.replace(thousands, "")
    if not re.fullmatch(r"\d{1,30}(?:[.,]\d{1,30})?", digits):
        return None
    is_negative = (amount["sign"] or amount["inner"]) not in ("", "+")
    return _number(Fraction(digits.replace(",", ".")) * (-1 if is_negative else 1), digits)


def _with_number_words(terms: list[Term], turkish: bool) -> list[Term]:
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
            joined[-1] = _number(last.value + value)
        else:
            is_vague = value <= 1 or bool(inflected)
            joined.append(replace(_number(value, is_implied=is_vague), text=word))
    return joined


_INFLECTED_NUMBER = re.compile(
    r"(bir|iki|uc|dort|bes|alti|yedi|sekiz|dokuz|on|yirmi|otuz|kirk|elli|altmis|yetmis"
    r"|seksen|doksan|bucuk)"
    r"(?:(?<!alti)s?[iu]?n?[dt][ae]n?|[dt][ae]n?|[dt][iu]r|y?[iu]|n?[iu]n)"
)
# Number words that are something else in the other language, with whether they are Turkish.
_OF_ONE_LANGUAGE = {"on": True, "bin": True, "once": False, "ten": False}


def _multiplied(last: Term | None, factor: int) -> Term:
    value = last.value if last else Fraction(1)
    # In "two thousand five hundred", only the five is multiplied.
    rest = value % 1_000 if factor == 100 and value > 1_000 else value
    return _number(value - rest + (rest or 1) * factor)


def _goes_on(number: Fraction, added: Fraction) -> bool:
    return added < 1 or (number >= 10 and number % (10 if added < 10 else 100) == 0)


def _unit(term: Term | None, turkish: bool) -> tuple[str, Fraction] | None:
    if term is None or term.sort in (Sort.NUMBER, Sort.PAUSE):
        return None
    units = vocabulary.UNITS
    meaning = units.get(term.written) or listed_as(fold(term.text), units, turkish=turkish)
    dimension, _space, factor = meaning.partition(" ")
    return (dimension, Fraction(factor)) if meaning else None


def _with_units(terms: list[Term], turkish: bool) -> list[Term]:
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
