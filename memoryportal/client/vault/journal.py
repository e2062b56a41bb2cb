"""What a sync is about to do to the folder. It is saved first, so the next sync can finish it."""

from __future__ import annotations

from typing import Any, NamedTuple

from memoryportal.client.vault.folder import Folder, Unreadable
from memoryportal.client.vault.history import TRAILER, Git
from memoryportal.client.vault.manifest import Entry, Manifest
from memoryportal.client.vault.remote import BATCH, show_progress
from memoryportal.formats import vault_layout


class Step(NamedTuple):
    path: str
    # None removes the file.
    content: str | None
    note: int | None
    # The hash of the file that this replaces, if there is one.
    replaces: str | None


class Journal(NamedTuple):
    # The last sync's commit when this one began.
    follows: str
    subject: str
    steps: list[Step]
    # The manifest if no step is taken, and if all are.
    before: Manifest
    after: Manifest
    # Paths that were ours at the last sync.
    former: list[str]
    # Files that the portal took in as they were, by hash. They are not in the history.
    accepted: dict[str, str]

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "before": self.before.dump(), "after": self.after.dump()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Journal:
        manifests = {name: Manifest.load(saved[name]) for name in ("before", "after")}
        return cls(**{**saved, **manifests, "steps": [Step(*step) for step in saved["steps"]]})

    def carry_out(self, folder: Folder, git: Git) -> list[str]:
        """Write and commit. Returns the paths that someone changed meanwhile, which are left."""
        paths = {*self.former, *self.before.entries, *self.after.entries, vault_layout.MANIFEST}
        tree, left = git.tree(), []
        if git.last_sync() == self.follows:
            left = self._write(folder)
            self._commit(folder, git, git.hashes(), self._manifest_without(left, git))
            committed = git.tree()
            paths = {path for path in paths if committed.get(path) != tree.get(path)}
        git.unstage(paths)
        return [step.path for step in left]

    def _write(self, folder: Folder) -> list[Step]:
        """A note's file may move, so its steps are taken together or not at all."""
        groups: dict[int | str, list[Step]] = {}
        for step in self.steps:
            groups.setdefault(step.note or step.path, []).append(step)
        left = []
        for done, steps in enumerate(groups.values(), 1):
            if all(_is_as_expected(folder, step) for step in steps):
                for step in steps:
                    folder.write(step.path, step.content)
            else:
                left += steps
            if done % (10 * BATCH) == 0 or done == len(groups):
                show_progress("Writing files", done, len(groups))
        return left

    def _manifest_without(self, left: list[Step], git: Git) -> Manifest:
        """A file that was left keeps, as its base, what its writer started from."""
        entries = dict(self.after.entries)
        for step in left:
            entries.pop(step.path, None)
            if entry := self.before.entries.get(step.path):
                entries[step.path] = entry
                if entry.hash in self.accepted:
                    git.store(self.accepted[entry.hash])
        return self.after._replace(entries=entries)

    def _commit(self, folder: Folder, git: Git, tree: dict[str, str], manifest: Manifest) -> None:
        rendered = {step.path: step.content for step in self.steps}
        files: dict[str, str | None] = {}
        for path, entry in manifest.entries.items():
            # Only what the portal rendered is committed, so no secret is.
            is_due = tree.get(path) != entry.hash and entry == self.after.entries.get(path)
            if is_due and (content := rendered.get(path) or _content_if_same(folder, entry)):
                files[path] = content
        gone = {*self.former, *self.before.entries} - manifest.entries.keys()
        files.update(dict.fromkeys(gone & tree.keys()))

        text, name = manifest.dump(), f"{self.follows}:{vault_layout.MANIFEST}"
        folder.write(vault_layout.MANIFEST, text)
        in_step = self.follows and git.contents([name]).get(name) == text
        if files or not in_step or tree.get(vault_layout.MANIFEST) != vault_layout.blob_id(text):
            message = f"{self.subject}\n\n{TRAILER}: {manifest.workspace}\n"
            git.commit(message, {**files, vault_layout.MANIFEST: text})


def _is_as_expected(folder: Folder, step: Step) -> bool:
    try:
        seen = folder.read(step.path)
    except Unreadable:
        return False
    if seen is None:
        return None in (step.replaces, step.content)
    return seen.hash == step.replaces or seen.content == step.content


def _content_if_same(folder: Folder, entry: Entry) -> str | None:
    try:
        seen = folder.read(entry.path)
    except Unreadable:
        return None
    return seen.content if seen and seen.hash == entry.hash else None
