"""Whether a text gives an expected answer, and which note does."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from memoryportal.client.evaluation.questions import Question

_NOTE_LINE = re.compile(r"^- \[#(\d+)[^\]]*\] (.*)$", re.M)
# A character of a script without spaces, a number with its separators, or a word such as C++.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+(?:[.,:]\d+)*|[^\W\d_{_UNSPACED}]+[#+]*")


class Note(NamedTuple):
    id: int
    text: str


def gives(text: str, answers: list[str]) -> bool:
    """Whole words in order, whatever their case, diacritics and punctuation."""
    said = f" {' '.join(_words(text))} "
    return any(
        f" {' '.join(words)} " in said if (words := _words(answer)) else answer in text
        for answer in answers
    )


def supplier(context: str, question: Question) -> Note | None:
    """Of the recalled notes that give the answer, the one with most of the question's words."""
    notes = (Note(int(number), text) for number, text in _NOTE_LINE.findall(context))
    asked = set(_words(question.text))
    return max(
        (note for note in notes if gives(note.text, question.expected)),
        key=lambda note: len(asked.intersection(_words(note.text))),
        default=None,
    )


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return _WORD.findall("".join(char for char in letters if not unicodedata.combining(char)))
