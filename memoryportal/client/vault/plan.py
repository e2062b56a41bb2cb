"""Decides which files a sync writes and removes. It replaces nothing of which no copy remains."""

from __future__ import annotations

from memoryportal.client.terminal import say
from memoryportal.client.vault import guides
from memoryportal.client.vault.folder import Folder, Seen, Unreadable
from memoryportal.client.vault.journal import Step
from memoryportal.client.vault.manifest import Entry
from memoryportal.client.vault.remote import Difference, File
from memoryportal.client.vault.upload import Upload
from memoryportal.formats import vault_layout


class Plan:
    def __init__(self, folder: Folder, upload: Upload, tree: dict[str, str]) -> None:
        self.folder, self.upload, self.survey, self.tree = folder, upload, upload.survey, tree
        self.steps: list[Step] = []
        self.entries = dict(upload.entries)

    def known(self) -> list[Entry]:
        """The portal's files, with the hashes that they have now. Notes in use come first."""
        files = self.survey.files
        entries = (
            entry for entry in self.entries.values() if not vault_layout.is_guide(entry.path)
        )
        now = [e._replace(hash=files[e.path].hash if e.path in files else "") for e in entries]
        return sorted(now, key=lambda entry: not vault_layout.in_use(entry.path))

    def taken(self) -> list[str]:
        others = (path for path in self.survey.listed if path not in self.entries)
        return [vault_layout.name_of(path) for path in others if vault_layout.is_note(path)]

    def take(self, difference: Difference) -> None:
        own = guides.files()
        outdated = [
            path for path in self.entries if vault_layout.is_guide(path) and path not in own
        ]
        by_note = {entry.note: entry for entry in reversed(self.known()) if entry.note}
        written = {file.path for file in difference.write}
        for entry in self.known():
            # The file is as the portal has it, whatever the manifest said.
            if entry.path not in written and not self._is_held(entry.path, entry.note):
                self.entries[entry.path] = entry
        for path in difference.remove + outdated:
            note = self.upload.entries[path].note
            if self._is_held(path, note):
                self.entries[path] = self.upload.entries[path]
            elif self._step(path, None, note):
                del self.entries[path]
        for file in difference.write + [File(path, text, None) for path, text in own.items()]:
            if not self._is_held(file.path, file.note) and self._step(*file):
                entry = by_note.get(file.note or 0) or Entry(file.path, "", file.note)
                blob = vault_layout.blob_id(file.content)
                self.entries[file.path] = entry._replace(path=file.path, hash=blob)

    def _is_held(self, path: str, note: int | None) -> bool:
        return path in self.survey.refused or note in self.survey.held

    def _step(self, path: str, content: str | None, note: int | None) -> bool:
        """Returns whether the path is ours."""
        try:
            seen = self._seen(path)
        except Unreadable as reason:
            say(f"{'skipped':<10}{path}: {reason}")
            return False
        if seen and seen.content == content:
            return True
        if seen and not self._is_ours(path, note):
            if not vault_layout.is_guide(path) or not self.survey.manifest.entries:
                say(f"{'skipped':<10}{path}: You have a file of this name, which stays as it is.")
            return False
        if seen and not self._has_copy(path, seen):
            copy = self.folder.set_aside(path, seen)
            say(f"{'set aside':<10}{path}: What you wrote there is now in {copy}.")
        self.steps.append(Step(path, content, note, seen.hash if seen else None))
        return True

    def _seen(self, path: str) -> Seen | None:
        """As at the survey, so that an edit made since is not taken for one that was sent."""
        if path in self.upload.entries or path in self.survey.files:
            return self.survey.files.get(path)
        return self.folder.read(path)

    def _is_ours(self, path: str, note: int | None) -> bool:
        moved_by_hand = note and path in self.survey.files and self.survey.id_in(path) == note
        return path in self.upload.entries or bool(moved_by_hand)

    def _has_copy(self, path: str, seen: Seen) -> bool:
        return (
            seen.hash in self.upload.accepted
            or seen.hash == self.tree.get(path)
            or any(
                entry is not None and entry.hash == seen.hash
                for entry in map(self.survey.manifest.entries.get, (path, _in_notes(path)))
            )
        )


def _in_notes(path: str) -> str:
    return f"{vault_layout.NOTES}/{vault_layout.name_of(path)}.md"
