"""Compares the folder with the manifest: which note does each file stand for, and what changed?"""

from __future__ import annotations

import re
from typing import NamedTuple

from memoryportal.client.vault.folder import Folder, Seen, Unreadable
from memoryportal.client.vault.manifest import Entry, Manifest
from memoryportal.formats import vault_layout

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---", re.S | re.M)


class Change(NamedTuple):
    path: str
    # None if the file was deleted.
    seen: Seen | None
    # None if the file is new.
    note: int | None
    # The note's file at the last sync, which may have had another path.
    entry: Entry | None


def property_of(content: str, name: str) -> str:
    """One of the one-word properties that the portal wrote. It alone parses YAML."""
    front_matter = _FRONT_MATTER.match(content)
    line = re.search(rf"""^{name}: +["']?([\w-]+)""", front_matter[1] if front_matter else "", re.M)
    return line[1] if line else ""


def body_of(content: str) -> str:
    front_matter = _FRONT_MATTER.match(content)
    return content[front_matter.end() if front_matter else 0 :].strip()


class Survey:
    def __init__(self, folder: Folder, manifest: Manifest) -> None:
        self.manifest = manifest
        self.files: dict[str, Seen] = {}
        # Files that stay as they are, with the reason, and the notes that they stand for.
        self.refused: dict[str, str] = {}
        self.held: set[int] = set()
        self.changes: list[Change] = []
        # Listed, since a path would also open a file whose name has changed in case.
        self.listed = folder.names(vault_layout.NOTES) + folder.names(vault_layout.ARCHIVE)
        self._read(folder)
        self._match()

    @property
    def is_untouched(self) -> bool:
        hashes = {path: seen.hash for path, seen in self.files.items()}
        same = all(hashes.get(path) == entry.hash for path, entry in self.manifest.entries.items())
        return same and not self.changes and not self.refused

    def refuse(self, change: Change, reason: str) -> None:
        self.refused[change.path] = reason
        if change.note:
            self.held.add(change.note)

    def _read(self, folder: Folder) -> None:
        entries = self.manifest.entries
        for path in self.listed + [path for path in entries if not entries[path].note]:
            entry = entries.get(path)
            if not entry and vault_layout.blob_id(path) in self.manifest.strangers:
                continue
            try:
                if seen := folder.read(path):
                    self.files[path] = seen
                if entry and seen and vault_layout.is_guide(path) and seen.hash != entry.hash:
                    # Whoever adapts a guide keeps it.
                    del entries[path]
            except Unreadable as reason:
                if vault_layout.is_guide(path):
                    del entries[path]
                elif entry or vault_layout.in_use(path):
                    self.refuse(
                        Change(path, None, entry.note if entry else None, entry), str(reason)
                    )

    def _match(self) -> None:
        entries = self.manifest.entries
        by_note = {entry.note: entry for entry in entries.values() if entry.note}
        claimed = set(self.held)
        unsettled: dict[str, tuple[int | None, int | None]] = {}
        for path in filter(vault_layout.in_use, self.files):
            entry = entries.get(path)
            if entry and entry.note and entry.hash == self.files[path].hash:
                claimed.add(entry.note)
            elif entry or self.files[path].content.strip():
                unsettled[path] = (self.id_in(path), entry.note if entry else None)

        # The id in a file counts before its path, so a rename is no deletion and a copy is new.
        notes: dict[str, int] = {}
        ranked = [(path, by_id) for path, (by_id, by_path) in unsettled.items() if by_id == by_path]
        own = [path for path in unsettled if not vault_layout.is_conflicted_copy(path)]
        ranked += [(path, unsettled[path][rank]) for rank in (0, 1) for path in own]
        for path, note in ranked:
            if note and note not in claimed and path not in notes:
                notes[path] = note
                claimed.add(note)

        # Deletions go first: they make room under the ceiling.
        for note, entry in by_note.items():
            if note not in claimed and vault_layout.in_use(entry.path):
                self.changes.append(Change(entry.path, None, note, entry))
        names = {_key(e.path): e for e in entries.values() if e.note and e.path in self.files}
        for path in sorted(unsettled, key=self._age):
            note = notes.get(path)
            change = Change(path, self.files[path], note, by_note.get(note or 0))
            namesake = names.setdefault(_key(path), Entry(path, ""))
            if namesake.path != path and (not note or namesake.note != note):
                self.refuse(change, f"{namesake.path} has this name already. Rename the file.")
            elif not note and (original := self._original_of(path, by_note)):
                reason = f"It looks like a sync tool's conflicted copy of {original}."
                self.refuse(change, f"{reason} Delete it, or remove its id to save it as new.")
            elif fault := _fault(path, self.files[path].content):
                self.refuse(change, fault)
            else:
                self.changes.append(change)

    def _original_of(self, path: str, by_note: dict[int, Entry]) -> str:
        """OneDrive adds the machine's name to a copy, and iCloud a number."""
        entry = by_note.get(self.id_in(path) or 0)
        is_named_after = entry and _key(path).startswith(_key(entry.path))
        return entry.path if entry and is_named_after else ""

    def id_in(self, path: str) -> int | None:
        content = self.files[path].content
        is_from_here = property_of(content, "workspace") == self.manifest.workspace
        return (self._age(path) or None) if is_from_here else None

    def _age(self, path: str) -> int:
        """The id, from whichever workspace: notes that move there arrive in their old order."""
        note = property_of(self.files[path].content, "id")
        return int(note) if re.fullmatch("[0-9]{1,15}", note) else 0


def _key(path: str) -> str:
    return vault_layout.name_key(vault_layout.name_of(path))


def _fault(path: str, content: str) -> str:
    """What would make the portal refuse the whole request, and not just this file."""
    if not vault_layout.is_note(path):
        return 'The name is too long or has one of * " \\ < > : | ? # ^ [ ]. Rename the file.'
    if len(content) > vault_layout.LARGEST_NOTE_FILE:
        return "It is far too long for a note. memoryctl import splits a document into notes."
    if "\0" in content:
        return "It holds NUL characters. Save it as plain text in UTF-8."
    return ""
