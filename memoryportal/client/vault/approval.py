"""The two occasions on which a sync asks first."""

from __future__ import annotations

import difflib

from memoryportal.client.errors import Problem
from memoryportal.client.terminal import confirm, say
from memoryportal.client.vault.survey import Change, Survey
from memoryportal.formats import vault_layout

MANY = 10
# Fewer are many too, if they are most of the vault.
SEVERAL = 3


def require(survey: Survey, bases: dict[str, str], *, person: str | None, yes: bool) -> None:
    deleted = [change for change in survey.changes if change.seen is None]
    in_use = sum(map(vault_layout.in_use, survey.manifest.entries))
    is_many = len(deleted) >= MANY or (len(deleted) >= SEVERAL and 2 * len(deleted) > in_use)
    if person and survey.changes:
        for change in survey.changes:
            _show(change, bases.get(change.entry.hash, "") if change.entry else "")
        question = (
            f"Make these changes ({len(survey.changes)} in all, {len(deleted)} to archive)"
            f" as {person}? What you add or reword is pinned."
        )
    elif is_many:
        for change in deleted:
            say(f"archive  {change.path}")
        question = f"Archive these {len(deleted)} notes, whose files are gone?"
    else:
        return
    if not (yes or confirm(question)):
        raise Problem(
            "Nothing was changed. Pass --yes to go ahead, or undo changes with git restore."
        )


def _show(change: Change, base: str) -> None:
    verb = "archive" if change.seen is None else "change" if change.note else "add"
    say(f"{verb:<8} {change.path}")
    content = change.seen.content if change.seen else ""
    for line in list(difflib.unified_diff(base.splitlines(), content.splitlines(), n=0))[2:]:
        if not line.startswith("@@"):
            say(f"    {line}")
