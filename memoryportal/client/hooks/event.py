"""What an agent tells a hook, and how the hook answers."""

from __future__ import annotations

import os

from memoryportal.client import lean
from memoryportal.client.files import json_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memoryportal.client.repository import Repository


class Event:
    def __init__(self, installed_for: str, part: int = 0) -> None:
        self.installed_for = installed_for
        # Its number among several hooks for one event. 0 if it is the only one.
        self.part = part
        self.fields: dict[str, Any] = {}

    def read_input(self) -> None:
        # Unbuffered: a thread left waiting on sys.stdin would crash the interpreter's exit.
        content = bytearray()
        while not self.fields and not os.isatty(0) and (chunk := os.read(0, 1 << 20)):
            content += chunk
            if chunk.rstrip().endswith(b"}"):
                self.fields = json_object(bytes(content))

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) else ""

    @property
    def client(self) -> str:
        """Cursor runs Claude Code's hooks as well as its own."""
        return "cursor" if "cursor_version" in self.fields else self.installed_for or "claude"

    @property
    def is_borrowed(self) -> bool:
        return self.installed_for not in ("", self.client)

    @property
    def session(self) -> str:
        return (self.text("session_id") or self.text("conversation_id"))[:200]

    @property
    def folder(self) -> str:
        """Where the session began."""
        roots = self.fields.get("workspace_roots")
        if isinstance(roots, list) and roots:
            # On Windows, Cursor writes /c:/folder.
            return str(roots[0]).lstrip("/") if os.name == "nt" else str(roots[0])
        # Claude Code's cwd follows the agent, which may have moved into another repository.
        began_in = self.installed_for == "claude" and os.environ.get("CLAUDE_PROJECT_DIR")
        return began_in or self.text("cwd") or "."

    def repository(self) -> Repository:
        from pathlib import Path

        from memoryportal.client.repository import Repository

        return Repository.around(Path(self.folder))

    def answer(self, usual_event: str, context: str, *, to_person: str = "") -> None:
        output: dict[str, object] = {}
        if context and self.client == "cursor":
            output["additional_context"] = context
        elif context:
            name = self.text("hook_event_name") or usual_event
            output["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": context}
        if to_person and self.client != "cursor":
            output["systemMessage"] = to_person
        if output:
            print(lean.dumps(output), flush=True)
