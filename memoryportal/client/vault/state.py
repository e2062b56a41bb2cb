"""What one clone keeps for itself, inside Git's own folder."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from memoryportal.client.errors import Problem
from memoryportal.client.files import json_object, write_whole


class State:
    def __init__(self, git_folder: Path) -> None:
        self.folder = git_folder / "memoryportal"

    def read(self, name: str) -> dict[str, Any]:
        try:
            return json_object((self.folder / f"{name}.json").read_bytes())
        except FileNotFoundError:
            return {}

    def write(self, name: str, value: dict[str, Any]) -> None:
        write_whole(self.folder / f"{name}.json", json.dumps(value).encode(), mode=0o600)

    def remove(self, name: str) -> None:
        (self.folder / f"{name}.json").unlink(missing_ok=True)

    def attempt(self) -> str:
        """Lasts until a sync gets through, so that the portal knows a retry for one."""
        if not self.read("attempt"):
            self.write("attempt", {"id": os.urandom(12).hex()})
        return str(self.read("attempt")["id"])

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system lets go of this lock when a process is killed."""
        self.folder.mkdir(exist_ok=True)
        with (self.folder / "lock").open("ab") as file:
            try:
                _lock(file.fileno())
            except OSError:
                raise Problem("Another sync of this vault is running.") from None
            yield


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
