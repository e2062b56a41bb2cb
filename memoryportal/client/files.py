from __future__ import annotations

import os

from memoryportal.client import lean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any


def json_object(content: bytes) -> dict[str, Any]:
    """The JSON object in `content`, or an empty one."""
    try:
        value = lean.loads(content)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def write_whole(path: Path, content: bytes, *, mode: int | None = None) -> None:
    """Replace a file in one step. Without a mode it keeps its own, or gets the usual one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if mode is None and path.exists():
        mode = path.stat().st_mode & 0o777
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    first_mode = 0o666 if mode is None else mode
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
            file.write(content)
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
