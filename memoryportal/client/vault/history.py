"""The vault's own Git repository. Commits are made beside the index, so staged work stays put."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from memoryportal.client.errors import Problem
from memoryportal.client.git import Git as Runner
from memoryportal.formats import vault_layout

# Ends the message of every sync. `git revert` quotes the subject only.
TRAILER = "Memory-Portal-Sync"
_EDITOR_STATE = b".obsidian/workspace*\n.obsidian/cache\n.trash/\n"
_BLOBS_AT_ONCE = 500


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._git = Runner(root)
        # Inside another repository the vault still gets its own: nothing is written outside it.
        self._git.variables += (("GIT_CEILING_DIRECTORIES", str(root.parent)),)

    def prepare(self) -> Path:
        """Create the repository if there is none. Returns Git's own folder."""
        if self.root.is_file():
            raise Problem(f"{self.root} is a file. Name the vault's folder.")
        self.root.mkdir(parents=True, exist_ok=True)
        if not self._git.ask("rev-parse", "--resolve-git-dir", ".git"):
            self._git.run("init", "--quiet")
        folder = Path(self._git.run("rev-parse", "--absolute-git-dir"))
        if operation := self._git.unfinished():
            raise Problem(f"A {operation} is under way in the vault. Finish it first.")
        if not self._git.branch():
            raise Problem("The vault is on no branch. Switch to one first.")
        self._exclude_editor_state()
        return folder

    def _exclude_editor_state(self) -> None:
        """So that `git add` leaves out Obsidian's open tabs, recent files and deleted notes."""
        path = self.root / self._git.run("rev-parse", "--git-path", "info/exclude")
        if _EDITOR_STATE not in (path.read_bytes() if path.is_file() else b""):
            path.parent.mkdir(exist_ok=True)
            with path.open("ab") as file:
                file.write(b"\n" + _EDITOR_STATE)

    def head(self) -> str:
        return self._git.head()

    def last_sync(self) -> str:
        return self._git.ask("rev-list", "-1", f"--grep=^{TRAILER}: ", "HEAD", "--")

    def tree(self) -> dict[str, str]:
        """Git's id for each file in the last commit. Never compare one with a manifest's hash."""
        listing = self._git.output("ls-tree", "-rz", "HEAD") if self.head() else b""
        rows = (row.split("\t", 1) for row in listing.decode(errors="replace").split("\0") if row)
        return {path: details.split()[2] for details, path in rows}

    def hashes(self) -> dict[str, str]:
        """The manifest's kind of hash for each file in the last commit that a sync may write."""
        blobs = {path: blob for path, blob in self.tree().items() if vault_layout.is_synced(path)}
        texts = self.contents(set(blobs.values()))
        return {path: vault_layout.blob_id(texts.get(blob, "")) for path, blob in blobs.items()}

    def contents(self, names: Collection[str]) -> dict[str, str]:
        """The text of those of these objects that exist."""
        found = self._git.objects(names)
        return {name: content.decode(errors="replace") for name, content in found.items()}

    def by_hash(self, paths: Mapping[str, str]) -> dict[str, str]:
        """The text for each of these hashes that Git has. `paths` says where each was synced."""
        found: dict[str, str] = {}
        for names in self._places(paths.values()) if paths else ():
            texts = {vault_layout.blob_id(text): text for text in self.contents(names).values()}
            found.update({wanted: texts[wanted] for wanted in paths.keys() & texts.keys()})
            if len(found) == len(paths):
                break
        return found

    def store(self, content: str) -> None:
        self._git.output("hash-object", "-w", "--no-filters", "--stdin", stdin=content.encode())

    def commit(self, message: str, files: Mapping[str, str | None]) -> None:
        """Commit exactly this content, whatever the files hold by now. None removes a file."""
        stream = [b"commit %b\n" % self._git.output("symbolic-ref", "HEAD").strip()]
        stream += [b"%b %b\n" % (role, self._identity(role)) for role in (b"author", b"committer")]
        stream.append(_data(message))
        if head := self.head():
            stream.append(f"from {head}\n".encode())
        for path, content in files.items():
            if content is None:
                stream.append(f"D {path}\n".encode())
            else:
                stream += [f"M 100644 inline {path}\n".encode(), _data(content)]
        # With --done, a stream that is cut off commits nothing.
        self._git.output("fast-import", "--quiet", "--done", stdin=b"".join([*stream, b"done\n"]))

    def unstage(self, paths: Collection[str]) -> None:
        """Make the index agree with the last commit about these paths."""
        tree = self.tree()
        if gone := "".join(f"{path}\0" for path in paths if path not in tree):
            self._git.output("update-index", "--force-remove", "-z", "--stdin", stdin=gone.encode())
        rows = "".join(f"100644 {tree[path]}\t{path}\0" for path in paths if path in tree)
        self._git.output("update-index", "-z", "--index-info", stdin=rows.encode())

    def _places(self, paths: Collection[str]) -> Iterator[list[str]]:
        """Where a note's file may be, likeliest first. One that was only stored is in no commit."""
        if synced := self.last_sync():
            yield [f"{synced}:{path}" for path in paths]
        listing = self._git.run("cat-file", "--batch-all-objects", "--batch-check")
        rows = map(str.split, listing.splitlines())
        sizes = {name: int(size) for name, kind, size in rows if kind == "blob"}
        # A character takes four bytes at most.
        blobs = [name for name in sizes if sizes[name] <= 4 * vault_layout.LARGEST_NOTE_FILE]
        blobs.sort(key=sizes.__getitem__)
        for start in range(0, len(blobs), _BLOBS_AT_ONCE):
            yield blobs[start : start + _BLOBS_AT_ONCE]

    def _identity(self, role: bytes) -> bytes:
        configured = os.fsencode(self._git.ask("var", f"GIT_{role.decode().upper()}_IDENT"))
        return configured or b"memoryctl <memoryctl@localhost> %d +0000" % time.time()


def _data(text: str) -> bytes:
    content = text.encode()
    return b"data %d\n%b\n" % (len(content), content)
