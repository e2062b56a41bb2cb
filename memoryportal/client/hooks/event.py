"""What an agent tells a hook."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from memoryportal.client.files import json_object
from memoryportal.client.repository import Repository


class Event:
    def __init__(self, installed_for: str) -> None:
        self.installed_for = installed_for
        self.fields: dict[str, Any] = {}

    def read_input(self) -> None:
        # Unbuffered: a thread left waiting on sys.stdin would crash the interpreter's exit.
        content = b""
        while not self.fields and not os.isatty(0) and (chunk := os.read(0, 1 << 20)):
            content += chunk
            self.fields = json_object(content)

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) else ""

    @property
    def client(self) -> str:
        """Cursor runs Claude Code's hooks as well as its own."""
        return "cursor" if "cursor_version" in self.fields else self.installed_for or "claude"

    @property
    def session(self) -> str:
        return (self.text("session_id") or self.text("conversation_id"))[:200]

    def repository(self) -> Repository:
        roots = self.fields.get("workspace_roots")
        if isinstance(roots, list) and roots:
            # On Windows, Cursor writes /c:/folder.
            folder = str(roots[0]).lstrip("/") if os.name == "nt" else str(roots[0])
        elif self.installed_for == "claude":
            # Its cwd follows the agent, which may have moved into another repository.
            folder = os.environ.get("CLAUDE_PROJECT_DIR") or self.text("cwd")
        else:
            folder = self.text("cwd")
        return Repository.around(Path(folder))
