"""Visits each card's checkouts on this machine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from memoryportal.client import git, logins
from memoryportal.client.deadline import within
from memoryportal.client.errors import Problem
from memoryportal.client.findings import NOTE, OK, PROBLEM, Finding
from memoryportal.client.git import ReadOnlyGit
from memoryportal.client.project import checkouts, faults
from memoryportal.client.project.checkouts import Checkout
from memoryportal.client.project.names import STATE
from memoryportal.client.repository import Repository
from memoryportal.formats.remotes import same

PORTAL_SECONDS = 5


def scan(folders: Sequence[Path]) -> Iterator[Finding]:
    known = checkouts.known(folders)
    try:
        login, cards = within(PORTAL_SECONDS, _cards)
    except (Problem, TimeoutError) as problem:
        yield Finding(NOTE, f"No cards, so only projects known here are scanned: {problem}")
        for checkout in known:
            if checkout.project:
                yield from _visit(checkout.project, checkout.root)
        return
    if not cards:
        yield Finding(NOTE, "The workspace has no projects yet.")
    known = [checkout for checkout in known if checkout.login in ("", login)]
    addresses = {checkout: _address(checkout) for checkout in known}
    for (project, *former), address in cards.items():
        roots = [
            checkout.root
            for checkout in known
            if checkout.project in (project, *former) or same(address, addresses[checkout])
        ]
        if not roots:
            where = f" Its repository is {address}." if address else ""
            yield Finding(NOTE, f"{project}: No checkout is known on this machine.{where}")
        for root in roots:
            yield from _visit(project, root)


def _cards() -> tuple[str, dict[tuple[str, ...], str]]:
    """The login in use, and each project's repository by its present and former slugs."""
    link = Repository.around(Path.cwd()).link()
    try:
        portal = logins.portal_for(link)
    except Problem:
        if link or not (only := logins.stored(None, None)):
            raise
        portal = only
    page = portal.call("GET", "projects/cards?limit=1000", expect={"results": list})
    cards = {
        (card["project"], *card.get("former_slugs", ())): card["repository"]
        for card in page["results"]
    }
    return logins.key(portal.url, portal.me().workspace), cards


def _address(checkout: Checkout) -> str:
    """Only of one that names no project: several projects can share a repository."""
    return "" if checkout.project else git.address_of(ReadOnlyGit(checkout.root))


def _visit(project: str, root: Path) -> Iterator[Finding]:
    label = f"{project} ({root}):"
    found: list[Finding] = []
    try:
        if not checkouts.is_checkout(root):
            yield Finding(NOTE, f"{label} The repository is missing. If it moved, run init in it.")
            return
        # Not a list first: what was found before an error is still worth telling.
        found.extend(Finding(PROBLEM, f"{label} {fault}") for fault in faults.find(root))
        if not (root / STATE).exists():
            found.append(Finding(NOTE, f"{label} There is no {STATE}. Run project init in it."))
    except (Problem, OSError) as problem:
        found.append(Finding(PROBLEM, f"{label} It cannot be read: {problem}"))
    yield from found or [Finding(OK, f"{label} Nothing found.")]
