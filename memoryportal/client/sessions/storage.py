"""Files for their owner alone, which are quick to read and count as missing when damaged."""

from __future__ import annotations

import marshal
import os
import sys
import time
from zlib import crc32

from memoryportal.client import home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COPIES, SESSIONS, REPORTS = "copies", "sessions", "reports"
# Names the sessions that have text waiting, so that the launcher need not start Python to ask.
WAITING = "waiting"
KEPT_SECONDS = 30 * 86_400
# Another Python's or another format's file fails its checksum too.
_SEED = crc32(f"1 {sys.version_info[:2]}".encode())


def name_for(*parts: object) -> str:
    text = "\0".join(map(str, parts)).encode(errors="replace")
    return f"{crc32(text):08x}{crc32(text[::-1]):08x}"


def pack(value: dict[str, Any]) -> bytes:
    content = marshal.dumps(value)
    return crc32(content, _SEED).to_bytes(4, "big") + content


def unpack(packed: bytes) -> dict[str, Any]:
    content = memoryview(packed)[4:]
    is_whole = content and crc32(content, _SEED).to_bytes(4, "big") == packed[:4]
    return marshal.loads(content) if is_whole else {}


def read(folder: str, name: str) -> dict[str, Any]:
    try:
        with open(home.location(folder, name), "rb") as file:
            return unpack(file.read())
    except OSError:
        return {}


def write(folder: str, name: str, value: dict[str, Any]) -> None:
    draft = f".{name}.{os.getpid()}"
    with open(open_private(folder, draft), "wb") as file:
        file.write(pack(value))
        file.truncate()
    os.replace(home.location(folder, draft), home.location(folder, name))


def open_private(folder: str, name: str) -> int:
    flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
    if not os.path.isdir(home.location(folder)):
        (home.prepare() / folder).mkdir(mode=0o700, exist_ok=True)
    return os.open(home.location(folder, name), flags, 0o600)


def lock(descriptor: int) -> None:
    """Until the file is closed. Hooks for one event run side by side."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX)


def names(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(home.location(folder)))
    except OSError:
        return []


def remove(folder: str, name: str) -> None:
    try:  # noqa: SIM105
        os.unlink(home.location(folder, name))
    except FileNotFoundError:
        pass


def prune() -> None:
    for folder in (COPIES, SESSIONS, REPORTS, WAITING):
        # A session that ended with text waiting would cost every later tool call a Python.
        oldest = time.time() - (3_600 if folder == WAITING else KEPT_SECONDS)
        for name in names(folder):
            try:
                if os.path.getmtime(home.location(folder, name)) < oldest:
                    remove(folder, name)
            except OSError:
                continue
