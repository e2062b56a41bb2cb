"""Which files a sync wrote, and for which notes.

It is read from the last sync's commit and not from the folder. So `git revert` cannot take it
back along with the notes, and a clone knows what its origin knew.
"""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from memoryportal.client.files import json_object
from memoryportal.formats import vault_layout


class Entry(NamedTuple):
    path: str
    hash: str
    note: int | None = None
    born_here: bool = False
    extra: str = ""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value}


class Manifest(NamedTuple):
    # The workspace's mark. Blank before the first sync.
    workspace: str
    entries: dict[str, Entry]
    # Hashed paths of what lay in notes/ before the first sync, and so is not ours.
    strangers: frozenset[str]

    def dump(self) -> str:
        """A line a file, so that Git can merge and revert it."""
        rows: list[dict[str, Any]] = [{"workspace": self.workspace}]
        rows += [{"stranger": stranger} for stranger in sorted(self.strangers)]
        rows += [self.entries[path].as_json() for path in sorted(self.entries)]
        return "".join(json.dumps(row) + "\n" for row in rows)

    @classmethod
    def load(cls, text: str) -> Manifest:
        """A clone may hold anything, so a line that names no file of ours is passed over."""
        workspace, entries, strangers = "", {}, set()
        for row in map(json_object, text.encode().splitlines()):
            if entry := _entry(row):
                entries[entry.path] = entry
            elif "stranger" in row:
                strangers.add(str(row["stranger"]))
            elif "workspace" in row:
                workspace = str(row["workspace"])
        return cls(workspace, entries, frozenset(strangers))


def _entry(row: dict[str, Any]) -> Entry | None:
    path, blob, note = str(row.get("path")), str(row.get("hash")), row.get("note")
    if vault_layout.is_note(path):
        is_ours = type(note) is int and 0 < note < 2**53
    else:
        is_ours = note is None and (vault_layout.is_rendered(path) or vault_layout.is_guide(path))
    if is_ours and re.fullmatch("[0-9a-f]{40}", blob):
        return Entry(path, blob, note, "born_here" in row, str(row.get("extra", "")))
    return None
