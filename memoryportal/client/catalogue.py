"""What the portal last said about its MCP tools, for a session that starts while it is away."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from memoryportal.client import home

FILE = "tools.json"
# Their answers are the same for everybody, and hold no note.
METHODS = ("initialize", "server/discover", "tools/list")


def keep(url: str, question: str, result: dict[str, Any]) -> None:
    with suppress(OSError):
        home.put(FILE, f"{url} {question}", result)


def recall(url: str, question: str) -> dict[str, Any] | None:
    result = home.read(FILE).get(f"{url} {question}")
    return result if isinstance(result, dict) else None
