"""Notes that were made in the vault's root, where Obsidian puts a new one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memoryportal.client.terminal import say
from memoryportal.client.vault.folder import Folder, Unreadable
from memoryportal.client.vault.survey import body_of
from memoryportal.formats import vault_layout

LONGEST_NOTE = 500
# README.md and its like, and Obsidian's daily notes.
_NO_NOTE = re.compile(r"(?:[A-Z_]+(?:\.\w+)?|[Rr]eadme|\d{4}-\d\d-\d\d)\.md")


def in_root(folder: Folder) -> Iterator[str]:
    for path in sorted(folder.root.glob("[!.]*.md")):
        if not _NO_NOTE.fullmatch(path.name) and vault_layout.is_note(
            f"{vault_layout.NOTES}/{path.name}"
        ):
            yield path.name


def move_in(folder: Folder, name: str) -> None:
    try:
        seen, namesake = folder.read(name), folder.read(f"{vault_layout.NOTES}/{name}")
    except Unreadable as reason:
        return say(f"{'skipped':<10}{name}: {reason}")
    if not (seen and (body := body_of(seen.content))):
        return None
    if namesake:
        return say(
            f"{'skipped':<10}{name}: {vault_layout.NOTES}/ has a file of this name. Rename it."
        )
    if len(body) > LONGEST_NOTE:
        return say(f"{'skipped':<10}{name}: It is too long for a note. memoryctl import splits it.")
    (folder.root / vault_layout.NOTES).mkdir(exist_ok=True)
    (folder.root / name).rename(folder.root / vault_layout.NOTES / name)
    return say(f"{'moved':<10}{name}: It is now in {vault_layout.NOTES}/.")
