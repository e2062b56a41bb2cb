"""Reads a note as a row of terms: quantities, identifiers, names and plain words."""

import re
import unicodedata
from dataclasses import replace
from fractions import Fraction

from memoryportal.judge.differences import vocabulary
from memoryportal.judge.differences.quantities import (
    AMOUNT,
    number_term,
    of_digits,
    with_number_words,
    with_units,
)
from memoryportal.judge.differences.terms import Sort, Term
from memoryportal.judge.words import fold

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
        (r"\bup to you\b", "optional"),
        (r"\bnot all\b", "some"),
        (r"\bhalf an? ", "0.5 "),
        (r"\b(\d\d)\.(0\d|1[0-2])\.(\d{4})\b", r"\3-\2-\1"),
        (r"\b(?:no one|nobody) (?:but|except)\b", "only"),
        (r"\bno one\b", "nobody"),
        (r"\b(?:as soon as|once(?= (?!an? |per |every |each |more )\w))", "after"),
        (r"\b(?:one|1) in (?:ten|10)\b", "10%"),
        (r"\böğleden sonra\b", "akşam"),
        (r"\b([kmg]bit|\w+bits?) (?:per|a) second\b", r"\1"),
        (r"(?<=\d)(?-i:M)\b", "million"),
        (r"(?<=[a-zçğıöşü]{2}[dt][ae]) bir\b", ""),
        (r"(?<=[\u3040-\u9fff])(?=[!-~])|(?<=[!-~])(?=[\u3000-\u9fff])", " "),
        (r"(?<=[a-z]{3})/(?=(?:second|minute|hour|day|week|month|year)\b)", " per "),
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
    return with_units(with_number_words(terms, turkish), turkish)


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
        return [number_term(Fraction(date)), named, number_term(Fraction(year))]
    if re.fullmatch(r"[vV]\d[\d.]*", word):
        word = word[1:]
    if (amount := AMOUNT.fullmatch(word)) and (number := of_digits(amount, turkish)):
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
