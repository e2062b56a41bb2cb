"""Which project a checkout serves, and where on this machine each project is checked out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memoryportal.client import home, logins
from memoryportal.client.errors import Problem
from memoryportal.client.git import Git, ReadOnlyGit
from memoryportal.client.project.documents import Document
from memoryportal.client.project.names import STATE
from memoryportal.client.repository import LINK_FILE, Repository
from memoryportal.client.setup.plan import CHECKOUTS

FILE = "projects.json"
_SLUG = re.compile(r"[\w-]{1,100}", re.ASCII)


class Checkout(NamedTuple):
    root: Path
    # Both are empty where the repository does not say.
    project: str
    login: str


def here(wanted: str | None = None) -> tuple[Repository, str]:
    """The repository around the current folder, and its project."""
    repository = Repository.around(Path.cwd())
    if not is_checkout(repository.root):
        # Git's own words would be about a parent folder, or in another language.
        raise Problem("This folder is in no Git repository. Go to the project's, or run git init.")
    Git(repository.root).top()
    link = repository.link()
    linked = link.project if link else None
    if wanted and linked and wanted != linked:
        raise Problem(f"This repository serves {linked}. To change that, run install --project.")
    if wanted and not _SLUG.fullmatch(wanted):
        raise Problem("A project's name is made of letters, digits and hyphens.")
    by_folder = re.sub(r"[^a-z0-9_]+", "-", repository.main.name.lower()).strip("-")[:50]
    project = linked or wanted or _stated_project(repository.root) or by_folder or "project"
    return repository, project


def remember(repository: Repository) -> None:
    checkout = _read(repository)
    home.put(FILE, str(checkout.root), {"project": checkout.project, "login": checkout.login})


def require_known(repository: Repository) -> None:
    """A sandboxed agent can make a repository with any hooks, but cannot write these records."""
    recorded = {*home.read(FILE), *home.read(CHECKOUTS)}
    roots = [root for root in (repository.root, repository.main) if str(root) in recorded]
    if _git_folder(repository.root) not in map(_git_folder, roots):
        raise Problem(
            "Nothing was closed: this command leaves the sandbox only in a checkout that memoryctl"
            " knows. Have memoryctl project init run here once, outside the sandbox."
        )


def known(folders: Sequence[Path]) -> list[Checkout]:
    """Those where install, init or close ran, the current one, and those in or among `folders`."""
    found = {
        Path(root): Checkout(Path(root), str(record.get("project")), str(record.get("login")))
        for root, record in home.read(FILE).items()
        if isinstance(record, dict)
    }
    current = Repository.around(Path.cwd()).root
    for root in (*found, *map(Path, home.read(CHECKOUTS)), current, *_within(folders)):
        with suppress(OSError):
            if is_checkout(root):
                checkout = _read(Repository.around(root))
                if checkout.project or checkout.root not in found:
                    found[checkout.root] = checkout
    return sorted(found.values())


def is_checkout(root: Path) -> bool:
    return (root / ".git").exists() or (root / LINK_FILE).exists()


def _read(repository: Repository) -> Checkout:
    # A worktree comes and goes, and its parent lists it. A bare parent has no files to look at.
    root = repository.main if is_checkout(repository.main) else repository.root
    with suppress(Problem):
        if link := repository.link():
            project = link.project or _stated_project(repository.root)
            return Checkout(root, project, logins.key(link.url, link.workspace))
    return Checkout(root, _stated_project(repository.root), "")


def _git_folder(root: Path) -> Path:
    return (root / ReadOnlyGit(root).run("rev-parse", "--git-common-dir")).resolve()


def _stated_project(root: Path) -> str:
    with suppress(Problem, OSError):
        if _SLUG.fullmatch(project := Document(root, STATE).field("project_id")):
            return project
    return ""


def _within(folders: Sequence[Path]) -> Iterator[Path]:
    for folder in folders:
        if not folder.is_dir():
            raise Problem(f"{folder} is not a folder.")
        yield folder.resolve()
        yield from folder.resolve().iterdir()
