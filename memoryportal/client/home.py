"""The person's own folder. All that a repository must not decide is kept here."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from memoryportal.client.files import json_object, write_whole

# The same on every system and under any XDG setting, since committed hooks name it.
FOLDER_NAME = ".memoryportal"


def folder() -> Path:
    return Path.home() / FOLDER_NAME


def prepare() -> Path:
    path = folder()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Some people keep their home folder in Git.
    if not (path / ".gitignore").exists():
        write_whole(path / ".gitignore", b"*\n")
    return path


def read(name: str) -> dict[str, Any]:
    try:
        return json_object((folder() / name).read_bytes())
    except OSError:
        return {}


def write(name: str, value: dict[str, Any]) -> None:
    write_whole(prepare() / name, json.dumps(value, indent=2).encode() + b"\n", mode=0o600)


def put(name: str, key: str, value: Any) -> None:
    """Set one entry of a file, or remove it with None."""
    entries = read(name)
    if entries.get(key) != value:
        entries[key] = value
        write(name, {key: value for key, value in entries.items() if value is not None})
