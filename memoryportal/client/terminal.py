"""Talking to the person."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from memoryportal.client.errors import Problem

# A cloned file could otherwise move the cursor and hide part of what is shown for approval.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(_CONTROL.sub("?", text).encode(encoding, "replace").decode(encoding))


def confirm(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        say()
        return False


def ask(question: str, *, instead: str) -> str:
    try:
        return input(f"{question} ").strip()
    except EOFError:
        raise Problem(f"No answer was given. {instead}") from None


def choose(question: str, choices: Sequence[str], *, instead: str) -> str:
    say(question)
    for number, choice in enumerate(choices, 1):
        say(f"  {number}. {choice}")
    answers = {str(number): choice for number, choice in enumerate(choices, 1)}
    answers |= {choice: choice for choice in choices}
    while (answer := ask("Number or name:", instead=instead)) not in answers:
        say("That is not on the list.")
    return answers[answer]
