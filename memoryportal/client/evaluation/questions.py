"""Reads a file of questions: one JSON document, or JSON Lines."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from memoryportal.client.errors import Problem

EXAMPLE = '{"question": "Which Python does CI use?", "expected": "3.12"}'


class Question(NamedTuple):
    text: str
    # Any one of these is right. With none, the right answer is to admit not knowing.
    expected: list[str]
    project: str | None


class Questionnaire(NamedTuple):
    introduction: str
    questions: list[Question]


def parse(text: str) -> Questionnaire:
    values = _json_values(text)
    document = values[0] if len(values) == 1 else values
    if not (isinstance(document, dict) and "questions" in document):
        document = {"questions": document if isinstance(document, list) else [document]}
    _require_known(document, ("introduction", "questions"), "The file")
    introduction, entries = document.get("introduction", ""), document["questions"]
    if not isinstance(introduction, str):
        raise Problem("introduction must be a string.")
    if not isinstance(entries, list) or not entries:
        raise Problem(f"It holds no questions. One looks like {EXAMPLE}.")
    return Questionnaire(
        introduction.strip(),
        [_question(entry, f"Question {number}") for number, entry in enumerate(entries, 1)],
    )


def _json_values(text: str) -> list[Any]:
    # Numbers stay as they were typed: the version 3.10 is not 3.1.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    values, position = [], 0
    while rest := text[position:].lstrip():
        try:
            value, position = decoder.raw_decode(text, len(text) - len(rest))
        except (ValueError, RecursionError) as error:
            raise Problem(f"It is not JSON: {error}. A question looks like {EXAMPLE}.") from None
        values.append(value)
    return values


def _question(entry: Any, name: str) -> Question:
    if not isinstance(entry, dict):
        raise Problem(f"{name} must look like {EXAMPLE}.")
    _require_known(entry, ("question", "expected", "project"), name)
    if not _is_text(entry.get("question")) or "expected" not in entry:
        raise Problem(f"{name} needs question and expected, as in {EXAMPLE}.")
    expected = entry["expected"]
    answers = expected if isinstance(expected, list) else [] if expected is None else [expected]
    if not all(map(_is_text, answers)):
        raise Problem(f"{name}: expected must be an answer, a list of answers, or null.")
    if not isinstance(entry.get("project") or "", str):
        raise Problem(f"{name}: project must be a project's slug.")
    return Question(entry["question"].strip(), answers, entry.get("project"))


def _require_known(fields: dict[str, Any], known: tuple[str, ...], name: str) -> None:
    if unknown := fields.keys() - known:
        raise Problem(f"{name} has the field {min(unknown)!r}. Use: {', '.join(known)}.")


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
