"""Looks over a vault, without the portal and without changing it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from memoryportal.client.errors import Problem
from memoryportal.client.findings import NOTE, OK, PROBLEM, Finding
from memoryportal.client.vault.folder import Folder, Unreadable
from memoryportal.client.vault.survey import property_of
from memoryportal.formats import vault_layout

# How many notes in use may wait for someone: the property, its value, the limit and the remedy.
PILES = (
    ("topic", "Inbox", 20, "are in the Inbox. File them."),
    ("confirmed", "false", 100, "are provisional. Confirm or archive them."),
    ("status", "stale", 20, "are stale. Approve or archive them."),
    ("status", "checking", 20, "wait for the model's check. See whether it runs."),
    ("status", "conflicted", 5, "are held in conflicts. Decide them."),
)
_CODE = re.compile(r"^(```|~~~).*?^\1|`[^`\n]+`", re.S | re.M)
_LINK = re.compile(r"\[\[([^\[\]\n]+)\]\]")


def findings(root: Path) -> list[Finding]:
    if not (root / vault_layout.MANIFEST).is_file():
        raise Problem(f"{root} is not a vault. memoryctl vault sync makes one.")
    folder, paths = Folder(root), list(_paths(root))
    pages, found = {}, []
    for path in paths:
        try:
            if path.endswith(".md") and (seen := folder.read(path)):
                pages[path] = seen.content
        except Unreadable as reason:
            found.append(Finding(NOTE, f"{path} was not checked. {reason}"))
    found += [*_broken_links(pages, paths), *_over_budget(pages), *_piles(pages, paths)]
    return found or [Finding(OK, f"{len(pages)} files: links, budgets and piles are in order.")]


def _paths(root: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(name for name in names if not name.startswith(".")):
            yield Path(parent, name).relative_to(root).as_posix()


def _broken_links(pages: dict[str, str], paths: list[str]) -> Iterator[Finding]:
    targets = set()
    for path in paths:
        parts = vault_layout.name_key(path).removesuffix(".md").split("/")
        targets |= {"/".join(parts[start:]) for start in range(len(parts))}
    for path, content in pages.items():
        # Nobody can mend a link in the archive.
        if not path.startswith(f"{vault_layout.ARCHIVE}/"):
            for link in dict.fromkeys(_LINK.findall(_CODE.sub("", content))):
                target = re.split(r"\\?\||#", link)[0].strip()
                key = vault_layout.name_key(target).lstrip("./").removesuffix(".md")
                if target and key not in targets:
                    yield Finding(PROBLEM, f"{path} links to [[{target}]], which is missing.")


def _over_budget(pages: dict[str, str]) -> Iterator[Finding]:
    for path, content in pages.items():
        if path.startswith(f"{vault_layout.CORE}/") and len(content) > (
            budget := vault_layout.budget(path)
        ):
            yield Finding(PROBLEM, f"{path} has {len(content)} characters; its budget is {budget}.")


def _piles(pages: dict[str, str], paths: list[str]) -> Iterator[Finding]:
    notes = [content for path, content in pages.items() if vault_layout.in_use(path)]
    for name, value, limit, remedy in PILES:
        if (count := sum(property_of(note, name) == value for note in notes)) > limit:
            yield Finding(PROBLEM, f"{count} notes {remedy}")
    if count := sum(path.startswith(f"{vault_layout.SET_ASIDE}/") for path in paths):
        yield Finding(
            NOTE, f"{vault_layout.SET_ASIDE}/ holds text that a sync replaced ({count} in all)."
        )
