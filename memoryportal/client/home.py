"""The person's own folder. All that a repository must not decide is kept here."""

from __future__ import annotations

import os

from memoryportal.client.files import json_object, write_whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

# The same on every system and under any XDG setting, since committed hooks name it.
FOLDER_NAME = ".memoryportal"


def location(*names: str) -> str:
    return os.path.join(os.path.expanduser("~"), FOLDER_NAME, *names)


def folder() -> Path:
    from pathlib import Path

    return Path(location())


def prepare() -> Path:
    path = folder()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Some people keep their home folder in Git.
    if not (path / ".gitignore").exists():
        write_whole(path / ".gitignore", b"*\n")
    return path


def read(name: str) -> dict[str, Any]:
    try:
        with open(location(name), "rb") as file:
            return json_object(file.read())
    except OSError:
        return {}


def write(name: str, value: dict[str, Any]) -> None:
    import json

    write_whole(prepare() / name, json.dumps(value, indent=2).encode() + b"\n", mode=0o600)


def put(name: str, key: str, value: Any) -> None:
    """Set one entry of a file, or remove it with None."""
    entries = read(name)
    if entries.get(key) != value:
        entries[key] = value
        write(name, {key: value for key, value in entries.items() if value is not None})
