"""The Markdown of project memory. A change keeps every line that it is not about."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from memoryportal.client.errors import Problem
from memoryportal.client.files import write_whole

BOM = "\ufeff"
NEW_STATE = """\
---
project_id:
implementation_agent:
branch:
as_of:
active_milestone:
active_run:
---

# Current state

<!-- Rewritten at each close, in 80 lines at most. The history is in WORKLOG.md. -->

## Milestones

<!-- Where we are: a line each, as PLANNED, IN_PROGRESS, PASS, FAIL, BLOCKED(why) or ABANDONED. -->

## Open gates

<!-- Decisions that wait for a person. -->

## Blockers

## Next
"""
NEW_WORKLOG = "# Work log\n\n<!-- Only grows: one line at each close, the newest last. -->\n\n"

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\Z)", re.S)
_CODE_OR_HEADING = re.compile(
    r"^(?P<fence>```|~~~).*?^(?P=fence)|^(?P<level>##?)[ \t]+(?P<title>[^\n]*)", re.M | re.S
)
_PLAIN_IN_YAML = re.compile(
    r"(?!(?:true|false|yes|no|on|off|null)$)[a-z][\w./-]*|\d{4}-\d\d-\d\dT[\d:]+Z|", re.I
)


class Document:
    def __init__(self, root: Path, name: str, *, if_missing: str = "") -> None:
        self.name, self.path = name, root / name
        if self.path.resolve() != self.path:
            raise Problem(f"{name} is a link or lies behind one. It must be a plain file.")
        self.original = self.path.read_bytes() if self.path.exists() else None
        text = if_missing if self.original is None else decode(self.original, name)
        self._mark = BOM if text.startswith(BOM) else ""
        self._newline = next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")
        self.text = text.removeprefix(BOM).replace(self._newline, "\n")

    def field(self, name: str) -> str:
        found = re.search(rf"^{name}[ \t]*:(.*)", self._split()[0], re.M)
        return found[1].strip().strip("\"'") if found else ""

    def set_fields(self, values: Mapping[str, str]) -> None:
        fields, body = self._split()
        for name, value in values.items():
            line = f"{name}: {_scalar(value)}".rstrip() + "\n"
            old = re.search(rf"^{name}[ \t]*:.*\n(?:[ \t-].*\n)*", fields, re.M)
            fields = fields[: old.start()] + line + fields[old.end() :] if old else fields + line
        self.text = f"---\n{fields}---\n{body}"

    def set_section(self, title: str, items: Sequence[str]) -> None:
        """Replace what stands under a second-level heading with a list."""
        listing = "".join(f"- {item}\n" for item in items)
        section = f"## {title}\n" + (f"\n{listing}" if listing else "")
        if span := self._span_of(title):
            rest = self.text[span.stop :]
            self.text = self.text[: span.start] + section + (rest and f"\n{rest}")
        else:
            self.text = f"{self.text.rstrip()}\n\n{section}"

    def items(self, title: str) -> list[str]:
        """The list under a second-level heading."""
        span = self._span_of(title)
        return re.findall("^- (.*)", self.text[span], re.M) if span else []

    def save(self) -> None:
        write_whole(self.path, (self._mark + self.text.replace("\n", self._newline)).encode())

    def append(self, line: str) -> None:
        """Save with one more line. Not a byte before it changes, even among mixed line endings."""
        earlier = self.text.encode() if self.original is None else self.original
        gap = "\n" if self.text and not self.text.endswith("\n") else ""
        write_whole(self.path, earlier + f"{gap}{line}\n".replace("\n", self._newline).encode())

    def restore(self) -> None:
        if self.original is None:
            self.path.unlink(missing_ok=True)
        else:
            write_whole(self.path, self.original)

    def _span_of(self, title: str) -> slice | None:
        body_start = len(self.text) - len(self._split()[1])
        headings = [m for m in _CODE_OR_HEADING.finditer(self.text, body_start) if m["level"]]
        ends = [*(heading.start() for heading in headings[1:]), len(self.text)]
        for heading, end in zip(headings, ends):
            if heading["level"] == "##" and heading["title"].strip(" \t#").lower() == title.lower():
                return slice(heading.start(), end)
        return None

    def _split(self) -> tuple[str, str]:
        if found := _FRONT_MATTER.match(self.text):
            return found[1] or "", self.text[found.end() :]
        return "", self.text


def decode(content: bytes, name: str) -> str:
    try:
        if "\0" not in (text := content.decode()):
            return text
    except UnicodeDecodeError:
        pass
    raise Problem(f"{name} is not UTF-8 text. Save it as UTF-8, and try again.")


def _scalar(value: str) -> str:
    return value if _PLAIN_IN_YAML.fullmatch(value) else json.dumps(value, ensure_ascii=False)
