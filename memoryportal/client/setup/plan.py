"""Works out the changes to a repository, shows them, and makes them."""

from __future__ import annotations

import difflib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from memoryportal.client import home
from memoryportal.client.errors import Problem
from memoryportal.client.files import write_whole
from memoryportal.client.repository import Link
from memoryportal.client.setup import layout
from memoryportal.client.setup.layout import Part
from memoryportal.client.terminal import say

# For each checkout, what removing our part could not bring back by itself: whether an empty
# file, list or folder was there before, for instance.
CHECKOUTS = "checkouts.json"
BOM = "\ufeff"


class Change(NamedTuple):
    part: Part
    path: Path
    before: str | None
    after: str | None


class Plan:
    def __init__(self, root: Path, link: Link | None) -> None:
        """Without a link, the plan is to uninstall."""
        self.root, self.link = root, link
        self.changes: list[Change] = []
        self.left_alone: dict[str, str] = {}
        record = home.read(CHECKOUTS).get(str(root), {})
        self.originals: dict[str, Any] = record.get("originals", {})
        self.empty_folders: list[str] = record.get("empty_folders", [])
        handled = set()
        # Where two names lead to one file, the first that is wanted decides.
        for part in sorted(layout.parts(root, link), key=lambda part: not part.wanted):
            try:
                if (path := self._real_path(part)) not in handled:
                    handled.add(path)
                    self._consider(part, path)
            except (Problem, OSError) as problem:
                if part.wanted or self._mentions_us(part):
                    self.left_alone[part.path] = str(getattr(problem, "strerror", problem))

    def show(self) -> None:
        for change in self.changes:
            name = self._name(change.path)
            before, after = ((text or "").splitlines() for text in (change.before, change.after))
            verb = "Create" if change.before is None else "Change"
            say(f"{'Delete' if change.after is None else verb} {name}")
            for line in list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:]:
                say(f"    {line}")
            say()
        for name, reason in self.left_alone.items():
            say(f"Left alone: {name}, because {reason.rstrip('.')}.")

    def apply(self) -> None:
        for change in self.changes:
            if _read(change.path) != change.before:
                raise Problem(f"{change.part.path} changed meanwhile. Nothing was written.")
        if self.link:
            self._save_record()
        for change in self.changes:
            if change.after is None:
                change.path.unlink()
                self._remove_emptied_folders(change.path)
            else:
                write_whole(change.path, change.after.encode())
        if not self.link and not self.left_alone:
            home.put(CHECKOUTS, str(self.root), None)

    def _consider(self, part: Part, path: Path) -> None:
        before = _read(path)
        after = self._with(part, path, before) if part.wanted else self._without(part, path, before)
        if after == before:
            return
        if part.wanted and not os.access(path if path.exists() else self.root, os.W_OK):
            raise Problem("it is read-only")
        self.changes.append(Change(part, path, before, after))
        if before is None:
            folder = next(folder for folder in path.parents if folder.exists())
            if not any(folder.iterdir()) and self._name(folder) not in self.empty_folders:
                self.empty_folders.append(self._name(folder))

    def _with(self, part: Part, path: Path, before: str | None) -> str:
        mark = BOM if before and before.startswith(BOM) else ""
        after = mark + part.edit.add(before and before.removeprefix(BOM))
        if after != before:
            original, stripped = self._without(part, path, before), _strip(part, after)
            self.originals.pop(self._name(path), None)
            if stripped != original:
                self.originals[self._name(path)] = {"stripped": stripped, "text": original}
        return after

    def _without(self, part: Part, path: Path, before: str | None) -> str | None:
        stripped = _strip(part, before)
        original = self.originals.get(self._name(path))
        if stripped != before and original and original["stripped"] == stripped:
            return original["text"]  # type: ignore[no-any-return]
        return stripped

    def _real_path(self, part: Part) -> Path:
        """Links are written through, never replaced, and must stay among the project's files."""
        path = Path(os.path.realpath(self.root / part.path))
        if self.root not in path.parents:
            raise Problem("it is a link that leads out of the repository")
        if ".git" in (name.lower() for name in path.relative_to(self.root).parts):
            raise Problem("it is a link into Git's own folder")
        if path.is_symlink():
            raise Problem("it is a link that leads in a circle")
        if not next(folder for folder in path.parents if os.path.lexists(folder)).is_dir():
            raise Problem("a file stands where its folder should be")
        return path

    def _mentions_us(self, part: Part) -> bool:
        with suppress(Problem, OSError):
            path = self._real_path(part)
            return path.is_file() and b"memoryportal" in path.name.encode() + path.read_bytes()
        return False

    def _remove_emptied_folders(self, path: Path) -> None:
        with suppress(OSError):
            for folder in path.parents:
                if folder == self.root or self._name(folder) in self.empty_folders:
                    return
                folder.rmdir()

    def _save_record(self) -> None:
        assert self.link
        record = {
            "url": self.link.url,
            "workspace": self.link.workspace,
            "originals": self.originals,
            "empty_folders": self.empty_folders,
        }
        home.put(CHECKOUTS, str(self.root), record)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()


def _strip(part: Part, text: str | None) -> str | None:
    if text is None:
        return None
    rest = part.edit.remove(text.removeprefix(BOM))
    return BOM + rest if rest is not None and text.startswith(BOM) else rest


def _read(path: Path) -> str | None:
    if not path.exists():
        return None
    if not path.is_file():
        raise Problem("it is not a file")
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := path.read_bytes().decode()):
            return text
    raise Problem("it is not UTF-8 text")
