"""Any command that reads a prompt and prints an answer."""

from __future__ import annotations

import os
import shlex
import subprocess

from memoryportal.client.errors import Problem
from memoryportal.client.logins import TOKEN_VARIABLE, URL_VARIABLE

UNKNOWN = "unknown"
TASK = f"Answer the question in a few words. If you do not know, answer {UNKNOWN}."


def prompt(introduction: str, memory: str, question: str) -> str:
    parts = (introduction, memory, TASK, f"Question: {question}\nAnswer:")
    return "\n\n".join(filter(None, parts))


class Model:
    def __init__(self, command: str, *, seconds: float) -> None:
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise Problem(f"--command cannot be read: {error}.") from None
        if not words:
            raise Problem("--command is empty.")
        # Windows splits a command line itself, and its backslashes are no escapes.
        self.command = command if os.name == "nt" else words
        self.name, self.seconds = words[0], seconds

    def answer(self, prompt: str) -> str:
        # The command gets memory through its prompt or not at all.
        hidden = (TOKEN_VARIABLE, URL_VARIABLE)
        try:
            done = subprocess.run(
                self.command,
                input=prompt,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=self.seconds,
                env={name: value for name, value in os.environ.items() if name not in hidden},
            )
        except subprocess.TimeoutExpired:
            raise Problem(
                f"{self.name} gave no answer in {self.seconds:g} seconds. Raise --timeout."
            ) from None
        except OSError as error:
            raise Problem(f"{self.name} cannot be started: {error.strerror}.") from None
        if done.returncode:
            cause = done.stderr.strip()[-300:]
            raise Problem(f"{self.name} failed with status {done.returncode}. {cause}".strip())
        return done.stdout.strip()
