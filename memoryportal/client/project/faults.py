"""What scan looks for in one repository. It writes nothing and starts none of its programs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from memoryportal.client.git import Git, ReadOnlyGit
from memoryportal.client.project.names import PROJECT_MEMORY, STATE

OUTSIDE_SPARSE_CHECKOUT = "S"


def find(root: Path) -> Iterator[str]:
    git = ReadOnlyGit(root)
    top = git.top()
    if names := _uncommitted(git):
        yield f"Uncommitted project memory: {', '.join(names)}."
    if count := _commits_since_state(git):
        yield f"Outdated state file: {_commits(count)} changed the project after {STATE}."
    for folder, fields in _worktrees(git):
        if folder == top:
            continue
        present = (folder / ".git").exists()
        if "locked" not in fields:
            how = _standing(git, fields.get("HEAD", "")) if present else "its folder is gone"
            yield f"Leftover worktree: {folder} ({how})."
        twin = folder / root.relative_to(top)
        if present and twin.is_dir() and (names := _uncommitted(ReadOnlyGit(twin))):
            yield f"Uncommitted project memory in worktree {folder}: {', '.join(names)}."


def _uncommitted(git: Git) -> list[str]:
    """Compares the commit, the index and the files itself, since `git status` runs filters."""
    memory = ("--", *PROJECT_MEMORY)
    tree = _listed(git, "ls-tree", "-r", "-z", "HEAD", *memory) if git.head() else []
    committed = {name: blob for name, (_mode, _type, blob) in tree}
    changed = set(git.records("ls-files", "-z", "--others", "--exclude-standard", *memory))
    index = _listed(git, "ls-files", "-z", "-t", "-s", *memory)
    staged = git.objects({blob for _, (tag, _, blob, _) in index if tag != OUTSIDE_SPARSE_CHECKOUT})
    for name, (tag, _mode, blob, _stage) in index:
        as_staged = tag == OUTSIDE_SPARSE_CHECKOUT or _holds(git.folder / name, staged.get(blob))
        if committed.pop(name, None) != blob or not as_staged:
            changed.add(name)
    return sorted(changed | committed.keys())


def _listed(git: Git, *arguments: str) -> list[tuple[str, list[str]]]:
    rows = (record.partition("\t") for record in git.records(*arguments))
    return [(name, fields.split()) for fields, _, name in rows]


def _holds(path: Path, staged: bytes | None) -> bool:
    if path.is_symlink():
        content = os.fsencode(path.readlink())
    elif path.is_file():
        content = path.read_bytes()
    else:
        return False
    return staged in (content, content.replace(b"\r\n", b"\n"))


def _commits_since_state(git: Git) -> int:
    if not (last := git.last_change_of(STATE)):
        return 0
    other_files = (".", *(f":(exclude){name}" for name in PROJECT_MEMORY))
    # A merged branch's own close covers its commits, whichever state the merge kept.
    closes = git.run("rev-list", "--full-history", "--no-merges", "HEAD", "--", STATE).split()
    covered = "".join(f"^{commit}\n" for commit in (last, *closes)).encode()
    count = ("rev-list", "--count", "--no-merges", "--stdin", "HEAD", "--", *other_files)
    return int(git.output(*count, stdin=covered))


def _worktrees(git: Git) -> Iterator[tuple[Path, dict[str, str]]]:
    """All but the first, which is the repository itself."""
    for block in git.run("worktree", "list", "--porcelain").split("\n\nworktree ")[1:]:
        folder, _, rest = block.partition("\nHEAD ")
        lines = (line.partition(" ") for line in f"HEAD {rest}".splitlines())
        yield Path(folder).resolve(), {name: value for name, _, value in lines}


def _standing(git: Git, commit: str) -> str:
    ahead = int(git.ask("rev-list", "--count", f"HEAD..{commit}", "--") or 0)
    return f"{_commits(ahead)} not merged" if ahead else "no commit of its own"


def _commits(count: int) -> str:
    return "1 commit" if count == 1 else f"{count} commits"
