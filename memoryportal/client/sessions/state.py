"""What one session, or one of its subagents, has had. Its hooks take turns at it."""

from __future__ import annotations

import os

from memoryportal.client.sessions import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # Its text, and the ids of the notes that it gives in full and shortened.
    Page = tuple[str, list[int], list[int]]

MOST_TOUCHED = 200


class State:
    def __init__(self) -> None:
        # Blank until the session has been given its memory.
        self.login = ""
        self.project: str | None = None
        self.client = self.session = self.root = self.folder = ""
        # Memory's serial at the start, and that of each note when it was given.
        self.since = 0
        self.had: dict[int, int] = {}
        # Marks of the lines that the client loaded by itself, and the files that it was about.
        self.loaded: set[str] = set()
        self.touched: list[str] = []
        # A subagent that the client starts without any instruction file.
        self.is_bare = False
        # What would bring a note that it has not had: globs, each with its needle, and names.
        self.globs: list[tuple[str, tuple[str, ...]]] = []
        self.names: set[str] = set()
        # Text that waits for a hook with room for it.
        self.pages: list[Page] = []
        # The start that was answered last, when, and by which of its hooks.
        self.start: tuple[str, float, list[int]] = ("", 0, [])

    def note_touched(self, paths: list[str]) -> None:
        new = [path for path in paths if path not in self.touched]
        self.touched = [*self.touched, *new][-MOST_TOUCHED:]


class Locked:
    """`with Locked(…) as state` reads it, and writes it back if it has changed."""

    def __init__(self, session: str, agent: str = "") -> None:
        self.name, self.is_kept = storage.name_for(session, agent), bool(session)
        self.state = State()

    def __enter__(self) -> State:
        try:
            self.descriptor = storage.open_private(storage.SESSIONS, self.name)
        except OSError:
            self.descriptor = -1  # The session is served all the same, as if it were new.
            return self.state
        storage.lock(self.descriptor)
        self.stored = os.read(self.descriptor, os.fstat(self.descriptor).st_size)
        if self.is_kept:
            vars(self.state).update(storage.unpack(self.stored))
        self.was_waiting = bool(self.state.pages)
        return self.state

    def __exit__(self, error: object, *details: object) -> None:
        if self.descriptor < 0:
            return
        with open(self.descriptor, "wb") as file:
            if not error and (packed := storage.pack(vars(self.state))) != self.stored:
                file.seek(0)
                file.write(packed)
                file.truncate()
                self._flag(waiting=bool(self.state.pages))

    def _flag(self, *, waiting: bool) -> None:
        if waiting:
            os.close(storage.open_private(storage.WAITING, self.name))
        elif self.was_waiting:
            storage.remove(storage.WAITING, self.name)


def peek(session: str, agent: str = "") -> dict[str, Any]:
    return storage.read(storage.SESSIONS, storage.name_for(session, agent))
