"""The vault's own Git repository. Commits are made beside the index, so staged work stays put."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from memoryportal.client.errors import Problem

# Ends the message of every sync. `git revert` quotes the subject only.
TRAILER = "Memory-Portal-Sync"
_UNFINISHED = ("MERGE_HEAD", "REVERT_HEAD", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply")
# A hook of another repository passes these on.
_ELSEWHERE = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
)


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._environment = {k: v for k, v in os.environ.items() if k not in _ELSEWHERE}
        # Inside another repository the vault still gets its own: nothing is written outside it.
        self._environment["GIT_CEILING_DIRECTORIES"] = str(root.parent)

    def prepare(self) -> Path:
        """Create the repository if there is none. Returns Git's own folder."""
        if self.root.is_file():
            raise Problem(f"{self.root} is a file. Name the vault's folder.")
        self.root.mkdir(parents=True, exist_ok=True)
        if not (self.root / ".git").is_file() and not (self.root / ".git/HEAD").exists():
            self._run("init", "--quiet")
        folder = Path(os.fsdecode(self._run("rev-parse", "--absolute-git-dir").rstrip(b"\r\n")))
        if any((folder / name).exists() for name in _UNFINISHED):
            raise Problem("A merge, revert or rebase is under way in the vault. Finish it first.")
        head = (folder / "HEAD").read_bytes()
        if not head.startswith(b"ref:"):
            raise Problem("The vault is on no branch. Switch to one first.")
        return folder

    def head(self) -> str:
        return self._text("rev-parse", "--quiet", "--verify", "HEAD")

    def last_sync(self) -> str:
        return self._text("rev-list", "-1", f"--grep=^{TRAILER}: ", "HEAD", "--")

    def tree(self) -> dict[str, str]:
        """The blob id of each file in the last commit."""
        listing = self._run("ls-tree", "-rz", "HEAD", check=False).decode(errors="replace")
        rows = (row.split("\t", 1) for row in listing.split("\0") if row)
        return {path: details.split()[2] for details, path in rows}

    def contents(self, names: Collection[str]) -> dict[str, str]:
        """The text of those of these objects that exist."""
        if not names:
            return {}
        output = self._run("cat-file", "--batch", stdin="\n".join([*names, ""]).encode())
        found, start = {}, 0
        for name in names:
            end = output.index(b"\n", start)
            size, start = output[start:end].split()[-1], end + 1
            if size.isdigit():
                found[name] = output[start : start + int(size)].decode(errors="replace")
                start += int(size) + 1
        return found

    def store(self, content: str) -> None:
        self._run("hash-object", "-w", "--no-filters", "--stdin", stdin=content.encode())

    def commit(self, message: str, files: Mapping[str, str | None]) -> None:
        """Commit exactly this content, whatever the files hold by now. None removes a file."""
        stream = [b"commit %b\n" % self._run("symbolic-ref", "HEAD").strip()]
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
        self._run("fast-import", "--quiet", "--done", stdin=b"".join([*stream, b"done\n"]))

    def unstage(self, paths: Collection[str]) -> None:
        """Make the index agree with the last commit about these paths."""
        tree = self.tree()
        rows = (f"100644 {tree[p]}\t{p}\0" if p in tree else f"0 {'0' * 40}\t{p}\0" for p in paths)
        self._run("update-index", "-z", "--index-info", stdin="".join(rows).encode())

    def _identity(self, role: bytes) -> bytes:
        configured = self._run("var", f"GIT_{role.decode().upper()}_IDENT", check=False).strip()
        return configured or b"memoryctl <memoryctl@localhost> %d +0000" % time.time()

    def _text(self, *arguments: str) -> str:
        return self._run(*arguments, check=False).decode().strip()

    def _run(self, *arguments: str, stdin: bytes = b"", check: bool = True) -> bytes:
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.root,
                env=self._environment,
                input=stdin,
                capture_output=True,
            )
        except FileNotFoundError:
            raise Problem("The vault needs Git, which is not installed.") from None
        if done.returncode < 0 or (done.returncode and check):
            raise Problem(f"git {arguments[0]}: {done.stderr.decode(errors='replace').strip()}")
        return b"" if done.returncode else done.stdout


def _data(text: str) -> bytes:
    content = text.encode()
    return b"data %d\n%b\n" % (len(content), content)
