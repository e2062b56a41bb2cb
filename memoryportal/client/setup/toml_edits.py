"""Our table in Codex's config.toml."""

from __future__ import annotations

import json
import re
import sys
from typing import Any

from memoryportal.client.errors import Problem
from memoryportal.client.setup.edits import Section
from memoryportal.client.setup.texts import SERVER_NAME

_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\'|#[^\n]*', re.S
)
_INNERMOST_BRACKETS = re.compile(r"\[[^\[\]{}]*\]|\{[^\[\]{}]*\}")
_STATEMENT = re.compile(r"[\w. \t-]+=\s*[\w.:+-]+(?: [\d:.+Z-]+)?|_|")


class McpTable(Section):
    def __init__(self, entry: dict[str, Any]) -> None:
        self.rows = [f"{key} = {json.dumps(value)}" for key, value in entry.items()]
        rows = "".join(f"{row}\n" for row in self.rows)
        super().__init__(f"[mcp_servers.{SERVER_NAME}]\n{rows}", comment="# {}")

    def add(self, text: str | None) -> str:
        _check(text or "")
        if text and self._around(text):
            return self._completed(text)
        if re.search(rf"^\s*(\[\s*mcp_servers\s*\.\s*)?[\"']?{SERVER_NAME}\b", text or "", re.M):
            raise Problem(f"it already has another server named {SERVER_NAME}")
        if re.search(r"^\s*mcp_servers\s*=", text or "", re.M):
            raise Problem("its mcp_servers is an inline table, which cannot be added to")
        _check(added := super().add(text))
        return added

    def _completed(self, text: str) -> str:
        """A table that is there keeps its values, and gains the keys that it lacks."""
        head = re.search(
            rf"^\[mcp_servers\.{SERVER_NAME}\][ \t]*(\r?\n)(?:(?![\[#]).+\n)*", text, re.M
        )
        if not head:
            return text
        lacking = [
            row for row in self.rows if not re.search(rf"^{row.split()[0]}\b", head[0], re.M)
        ]
        _check(
            added := text[: head.end()]
            + "".join(row + head[1] for row in lacking)
            + text[head.end() :]
        )
        return added

    def remove(self, text: str) -> str | None:
        if not (around := self._around(text)):
            return text
        _check(text)
        # Codex rewrites this file, and may put a table of its own before the closing comment.
        inside = text[len(around[0]) : len(text) - len(around[1])]
        if re.search(rf"^\s*\[(?!mcp_servers\.{SERVER_NAME}\b)", inside, re.M):
            raise Problem("another table stands between its memoryportal markers")
        return super().remove(text)

    def _goes_first(self, text: str) -> bool:
        """Never: a table would take over the plain keys below it."""
        return False


def _check(text: str) -> None:
    if sys.version_info >= (3, 11):
        import tomllib

        try:
            tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise Problem(f"it is not valid TOML ({error})") from None
    elif not looks_like_toml(text):
        raise Problem("it is not valid TOML")


def looks_like_toml(text: str) -> bool:
    """For Pythons without a parser: all quotes and brackets close, and each line has a form."""
    text = _STRING_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else "_", text)
    folded = 1
    while folded:
        text, folded = _INNERMOST_BRACKETS.subn("_", text)
    return all(_STATEMENT.fullmatch(line.strip()) for line in text.split("\n"))
