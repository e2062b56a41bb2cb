"""Our part of a text file, and how to put it in and take it out."""

from __future__ import annotations

import json
import re
from typing import Protocol

from memoryportal.client.errors import Problem
from memoryportal.client.repository import Link, parse_link

# Codex reads only the first 32 KiB of all its instruction files together.
LONG_FILE_BYTES = 16_000
OWNED_MARK = "<!-- Written by memoryctl, which replaces this file on install. -->"


class Edit(Protocol):
    """None stands for no file. Both methods raise Problem if the file must be left alone."""

    def add(self, text: str | None) -> str: ...

    def remove(self, text: str) -> str | None: ...


class Section:
    """Lines between two markers."""

    def __init__(self, body: str, comment: str = "<!-- {} -->") -> None:
        self.begin, self.end = (comment.format(f"memoryportal:{m}") for m in ("begin", "end"))
        self.block = f"{self.begin}\n{body}{self.end}\n"

    def add(self, text: str | None) -> str:
        if not text:
            return self.block
        newline = self._newline_in(text)
        block = self.block.replace("\n", newline)
        if around := self._around(text):
            return block.join(around)
        return block + newline + text if self._goes_first(text) else text + newline + block

    def remove(self, text: str) -> str | None:
        if not (around := self._around(text)):
            return text
        before, after = around
        newline = self._newline_in(text)
        if not before:
            return after.removeprefix(newline) or None
        if not after or before.endswith(newline * 2):
            before = before.removesuffix(newline)
        return before + after

    def _newline_in(self, text: str) -> str:
        """Once the section is there, its own lines decide: a file may mix line endings."""
        return "\n" if f"{self.begin}\n" in text else _newline(text)

    def _goes_first(self, text: str) -> bool:
        return len(text.encode()) > LONG_FILE_BYTES and not text.startswith("---")

    def _around(self, text: str) -> tuple[str, str] | None:
        begins, ends = (
            list(re.finditer(rf"^[ \t]*{re.escape(marker)}[ \t]*(?:\r?\n|\Z)", text, re.M))
            for marker in (self.begin, self.end)
        )
        if not begins and not ends:
            return None
        if len(begins) != 1 or len(ends) != 1 or ends[0].start() < begins[0].start():
            raise Problem("its memoryportal:begin and memoryportal:end lines do not form one pair")
        return text[: begins[0].start()], text[ends[0].end() :]


class OwnedFile:
    def __init__(self, content: str) -> None:
        self.content = f"{content}\n{OWNED_MARK}\n"

    def add(self, text: str | None) -> str:
        if text is not None and OWNED_MARK not in text:
            raise Problem("it exists and was not written by memoryctl")
        return self.content.replace("\n", _newline(text or ""))

    def remove(self, text: str) -> str | None:
        return None if OWNED_MARK in text else text


class LinkFile:
    def __init__(self, link: Link | None) -> None:
        self.link = link

    def add(self, text: str | None) -> str:
        assert self.link
        if text and parse_link(text.encode()) == self.link:
            return text
        return json.dumps(self.link._asdict(), indent=2) + "\n"

    def remove(self, text: str) -> str | None:
        parse_link(text.encode())
        return None


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
