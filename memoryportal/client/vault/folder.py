"""Reads and writes the vault's files, and never through a symbolic link."""

from __future__ import annotations

import os
import stat
from pathlib import Path
from typing import NamedTuple

from memoryportal.client.errors import Problem
from memoryportal.client.files import write_whole
from memoryportal.client.text_files import decode
from memoryportal.formats import vault_layout

LARGEST_FILE = 50_000_000


class Unreadable(Problem):
    pass


class Seen(NamedTuple):
    content: str
    hash: str


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._real_folders = {""}

    def names(self, folder: str) -> list[str]:
        """The paths of the Markdown files directly in `folder`."""
        try:
            self._require_real(folder)
            names = [path.name for path in (self.root / folder).iterdir()]
        except FileNotFoundError:
            return []
        except Unreadable as reason:
            raise Problem(f"{self.root / folder} cannot hold notes. {reason}") from None
        return sorted(f"{folder}/{n}" for n in names if n.endswith(".md") and n[0] != ".")

    def read(self, path: str) -> Seen | None:
        """None if there is no such file. Encoding and line ends make no difference."""
        self._require_real(path.rpartition("/")[0])
        full = self.root / path
        try:
            details = full.lstat()
            if not stat.S_ISREG(details.st_mode):
                raise Unreadable("It is a symbolic link or a folder, not a plain file.")
            if details.st_size > LARGEST_FILE:
                raise Unreadable("It is far too large.")
            with full.open("rb", buffering=0) as file:
                data = file.read()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise Unreadable(f"It cannot be read: {error.strerror}.") from None
        try:
            content = vault_layout.with_plain_newlines(decode(data))
        except Problem:
            raise Unreadable("It is not UTF-8. Save it as UTF-8.") from None
        return Seen(content, vault_layout.blob_id(content))

    def write(self, path: str, content: str | None) -> None:
        """None removes the file."""
        self._require_real(path.rpartition("/")[0])
        if content is None:
            (self.root / path).unlink(missing_ok=True)
        else:
            write_whole(self.root / path, content.encode())

    def set_aside(self, path: str, seen: Seen) -> str:
        """Keep a copy where Git does not look, since nothing has checked it for secrets."""
        copy = f"{vault_layout.SET_ASIDE}/{path.lstrip('.').replace('/', '_')}.{seen.hash[:8]}.txt"
        if self.read(ignore := f"{vault_layout.SET_ASIDE}/.gitignore") is None:
            self.write(ignore, "*\n")
        self.write(copy, seen.content)
        return copy

    def _require_real(self, folder: str) -> None:
        if folder not in self._real_folders:
            full = self.root / folder
            if os.path.realpath(full).lower() != str(full).lower() or full.is_file():
                raise Unreadable(f"{folder} is a symbolic link or a file, not a plain folder.")
            self._real_folders.add(folder)
