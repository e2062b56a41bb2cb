"""Runs the real Git, for projects and the vault. Only Git knows how it stores a repository."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection, Iterable
from pathlib import Path

from memoryportal.client.errors import Problem
from memoryportal.formats.remotes import without_credentials

# Set inside a Git hook, where they would lead every command to the hook's repository.
_LOCATORS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
)
UNFINISHED = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}


class GitFailed(Problem):
    """Carries what Git, or a hook that it ran, said."""


class Git:
    options: tuple[str, ...] = ()
    variables: tuple[tuple[str, str], ...] = (("GIT_OPTIONAL_LOCKS", "0"),)
    seconds: float | None = None

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in _LOCATORS and not name.endswith("_PATHSPECS")
        }
        try:
            done = subprocess.run(
                ["git", "-C", str(self.folder), *self.options, *arguments],
                env={**inherited, **dict(self.variables)},
                input=stdin,
                capture_output=True,
                timeout=self.seconds,
            )
        except FileNotFoundError:
            raise Problem("Git is not installed, or not on PATH.") from None
        except subprocess.TimeoutExpired:
            raise GitFailed(f"git {arguments[0]} did not finish in time.") from None
        if done.returncode < 0:
            # Not a GitFailed, which `ask` would take for an answer.
            raise Problem(f"git {arguments[0]} was killed.")
        if done.returncode:
            said = (done.stderr + done.stdout).decode(errors="replace").strip()
            raise GitFailed(said or f"git {arguments[0]} failed without saying why.")
        return done.stdout

    def run(self, *arguments: str, given: Iterable[str] = ()) -> str:
        """`given` goes to standard input, each item ended by NUL."""
        stdin = b"".join(os.fsencode(item) + b"\0" for item in given)
        return os.fsdecode(self.output(*arguments, stdin=stdin)).removesuffix("\n")

    def records(self, *arguments: str) -> list[str]:
        """The output of a command that was given -z."""
        return self.run(*arguments).split("\0")[:-1]

    def ask(self, *arguments: str) -> str:
        """For a question that Git answers with a failure when there is no such thing."""
        try:
            return self.run(*arguments)
        except GitFailed:
            return ""

    def head(self) -> str:
        return self.ask("rev-parse", "--quiet", "--verify", "HEAD")

    def branch(self) -> str:
        return self.ask("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")

    def unfinished(self) -> str:
        """The operation that is in progress, if one is."""
        for marker, operation in UNFINISHED.items():
            if marker.endswith("_HEAD"):
                found = bool(self.ask("rev-parse", "--quiet", "--verify", marker))
            else:
                # No ref lasts through a whole rebase.
                found = (self.folder / self.run("rev-parse", "--git-path", marker)).exists()
            if found:
                return operation
        return ""

    def objects(self, names: Collection[str]) -> dict[str, bytes]:
        """The content of those of these objects that exist."""
        if not names:
            return {}
        output = self.output("cat-file", "--batch", stdin="\n".join([*names, ""]).encode())
        found, start = {}, 0
        for name in names:
            end = output.index(b"\n", start)
            size, start = output[start:end].split()[-1], end + 1
            if size.isdigit():
                found[name] = output[start : start + int(size)]
                start += int(size) + 1
        return found

    def top(self) -> Path:
        top = Path(self.run("rev-parse", "--show-toplevel")).resolve()
        if top == Path.home().resolve():
            raise GitFailed("The only Git repository around this folder is your home folder.")
        return top

    def last_change_of(self, name: str) -> str:
        return self.run("rev-list", "-1", "HEAD", "--", name) if self.head() else ""


class ReadOnlyGit(Git):
    """For a repository whose configuration is not trusted.

    Give it plumbing that reads objects, refs and the index. `status`, `diff` and `log` start
    filters, diff drivers and signature checkers, which no option turns off as a whole.
    """

    options = ("--no-pager", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
    # A partial clone would fetch what it lacks, through a command that its configuration names.
    variables = (*Git.variables, ("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""))
    seconds = 60


def address_of(git: Git) -> str:
    """Of origin, else of the first remote, without credentials. Empty if it is a local path."""
    names = git.ask("remote").splitlines()
    name = "origin" if "origin" in names or not names else names[0]
    return without_credentials(git.ask("config", "--get", f"remote.{name}.url"))
