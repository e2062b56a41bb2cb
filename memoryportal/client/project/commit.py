"""Commits the named files, and leaves all other work in the index and the folder as it is."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from memoryportal.client.errors import Problem
from memoryportal.client.git import Git, GitFailed

UNTRACKED = "??"
PATHS_ON_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")


def require_nothing_unfinished(git: Git) -> None:
    if operation := git.unfinished():
        raise Problem(f"A {operation} is in progress. Finish or abort it, then close.")


def name_in(git: Git, path: str | Path) -> str:
    """Git's name for a path. A link is named itself, not what it leads to."""
    if not path:
        raise Problem("One of the file names is empty.")
    given = Path(path)
    real = given.parent.resolve() / given.name if given.is_symlink() else given.resolve()
    if not real.is_relative_to(git.folder):
        raise Problem(f"{path} is outside the repository.")
    return real.relative_to(git.folder).as_posix()


def changes(git: Git, names: Iterable[str] = ()) -> dict[str, str]:
    """Git's two status letters for each changed file among `names`, or among all."""
    status = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    found: dict[str, str] = {}
    for record in git.records(*status, "--", *_literal(names)):
        # A file that was taken out of the index is listed a second time, as untracked.
        found.setdefault(record[3:], record[:2])
    return found


def commit(git: Git, names: Sequence[str], message: str) -> dict[str, str]:
    """`git` stands at the repository's top. Returns the changes that were committed."""
    changed = changes(git, names)
    _require_committable(git, names, changed)
    new = [name for name, letters in changed.items() if letters == UNTRACKED]
    before = git.head()
    try:
        if new:
            git.run("add", "--intent-to-add", *PATHS_ON_INPUT, given=_literal(new))
        only = ("commit", "--quiet", "--only", f"--message={message}")
        git.run(*only, *PATHS_ON_INPUT, given=_literal(changed))
    except GitFailed as failure:
        raise Problem(f"Git did not commit, so nothing was closed. It said:\n{failure}") from None
    finally:
        if new and git.head() == before and changes(git, names) != changed:
            git.run("update-index", "--force-remove", "-z", "--stdin", given=new)
    return changed


def _require_committable(git: Git, names: Sequence[str], changed: dict[str, str]) -> None:
    for name, letters in changed.items():
        path = git.folder / name
        if "U" in letters or letters in ("AA", "DD"):
            raise Problem(f"{name} has an unresolved conflict. Resolve it, then close.")
        if name.endswith("/"):
            raise Problem(f"{name} is a repository of its own. Name the job's files without it.")
        if letters == "D " and (path.is_file() or path.is_symlink()):
            # Committing it by name would put it back, with whatever it holds by now.
            raise Problem(f"{name} is staged for removal but still there. Commit that yourself.")
    covered, everything = {*changed, *_folders_of(changed)}, changes(git)
    if swapped := covered & everything.keys() & _folders_of(everything):
        # `git commit --only` fails on these, after the index has changed.
        raise Problem(f"{min(swapped)} changed between file and folder. Commit that yourself.")
    for name in names:
        if name not in covered and not git.run("ls-files", "--", *_literal([name])):
            exists = os.path.lexists(git.folder / name)
            cause = "is ignored by Git, or holds nothing to commit" if exists else "does not exist"
            raise Problem(f"{name} {cause}. Nothing was closed.")
    if not changed:
        raise Problem("Git sees no change to commit. Nothing was closed.")


def _folders_of(names: Iterable[str]) -> set[str]:
    return {folder.as_posix() for name in names for folder in Path(name).parents}


def _literal(names: Iterable[str]) -> list[str]:
    # Not --literal-pathspecs, which the repository's hooks would inherit.
    return [f":(literal){name}" for name in names]
