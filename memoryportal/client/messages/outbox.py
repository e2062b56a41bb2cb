"""Sessions that wait to be sent. An entry points to a transcript and holds none of its text."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memoryportal.client import home

FOLDER = "outbox"
# An entry's suffix is its state. Renaming is atomic, so it also serves as a lock.
FIRST, RETRY, TAKEN = ".first", ".retry", ".taken"
ABANDONED_AFTER_SECONDS = 600
KEPT_SECONDS = 7 * 24 * 3600

_SENDER = (
    "import sys; sys.path.append(sys.argv[1]);"
    "from memoryportal.client.messages.delivery import main; main(*sys.argv[2:])"
)


class Session(NamedTuple):
    thread: str
    transcript: str
    repository: str
    login: str
    project: str | None
    ended: float
    switch_was_on: bool


def add(session: Session, state: str) -> Path:
    name = f"{FOLDER}/{time.time_ns()}-{os.getpid()}{state}"
    home.write(name, session._asdict())
    return home.folder() / name


def load(entry: Path) -> Session | None:
    try:
        return Session(**home.read(f"{FOLDER}/{entry.name}"))
    except TypeError:
        return None


def waiting() -> list[Path]:
    """Entries whose first attempt failed or died, oldest first. Expired ones are deleted."""
    found = []
    for entry in sorted((home.folder() / FOLDER).glob("*")):
        with suppress(FileNotFoundError):
            age = time.time() - entry.stat().st_mtime
            if age > KEPT_SECONDS:
                entry.unlink()
            elif entry.suffix == RETRY or (entry.suffix == FIRST and age > ABANDONED_AFTER_SECONDS):
                found.append(entry)
    return found


def take(entry: Path) -> bool:
    """Remove an entry. Of several processes that try, one gets True."""
    try:
        entry.rename(entry.with_suffix(TAKEN)).unlink()
    except FileNotFoundError:
        return False
    return True


def start_sender(*arguments: str, wait: float = 0) -> None:
    """Start a process that outlives the hook and holds none of the agent's pipes."""
    import subprocess

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    import_root = Path(__file__).absolute().parents[3]
    sender = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _SENDER, str(import_root), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
    with suppress(subprocess.TimeoutExpired):
        sender.wait(wait)
