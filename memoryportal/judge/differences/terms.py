"""The pieces that a note is read into."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

CLOCK = "clock"
_SUFFIXES = re.compile(
    r"(?:l[ae]r)?(?:l[iu]k?|s?[iu]n?)?(?:[dt][ae](?:n|ki)?|y?[aeiu]|n?[iu]n|y?l[ae])?(?:[dt][iu]r)?"
)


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


def listed_as(word: str, table: dict[str, str], *, turkish: bool) -> str:
    """The table's meaning for a word, with or without its plural or its Turkish suffixes."""
    if meaning := table.get(word) or (len(word) > 2 and table.get(word.removesuffix("s"))):
        return meaning
    for length in range(len(word) - 1, 1, -1) if turkish else ():
        if word[:length] in table and _SUFFIXES.fullmatch(word, length):
            return table[word[:length]]
    return ""
