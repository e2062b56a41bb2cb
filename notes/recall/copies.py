"""The copy of memory from which a laptop serves its sessions, and its word of what they got."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from memoryportal.core import limits
from memoryportal.core.cache import RevisionCache
from memoryportal.core.text import digest
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Project
from notes.models import Note, Run
from notes.recall import memory_for, revision_of
from notes.recall.runs import record_entries

MOST_REPORTED = limits.REPORTED_NOTES


@dataclass(frozen=True)
class Copy:
    # Of the content, so that a change which this member cannot see costs no download.
    revision: str
    content: dict[str, Any]


_copies = RevisionCache[Copy](size=32)


def copy_for(actor: Actor, project: Project | None) -> Copy:
    memory, workspace = memory_for(actor, project), actor.workspace

    def build() -> Copy:
        # Numbered anew, since the gaps would tell of files that this member cannot see.
        places = {order: n for n, order in enumerate(sorted({e.order for e in memory.entries}))}
        content = {
            "entries": [entry.placed_at(places[entry.order]).row for entry in memory.entries],
            "serial": memory.serial,
            "withheld": memory.withheld,
            "full_chars": workspace.full_recall_chars,
            "start_chars": workspace.session_chars,
        }
        return Copy(digest(json.dumps(content))[:32], content)

    return _copies.get((actor.member.pk, project), revision_of(workspace, memory), build)


def record_given(actor: Actor, run: Run, full: Sequence[int], indexed: Sequence[int]) -> None:
    """The same word twice counts once."""
    visible = Note.objects.visible_to(actor)
    given = set(visible.filter(pk__in=full).values_list("pk", flat=True))
    listed = set(visible.filter(pk__in=indexed).values_list("pk", flat=True))
    # The lock keeps the run from being counted meanwhile.
    with locked(actor.workspace):
        run.refresh_from_db()
        if not run.counted and not run.full_ids:
            # A session's start is one row, as that of any other run is.
            run.full_ids = Run.pack(given - set(run.entries.values_list("note", flat=True)))
        run.indexed_ids = Run.pack(Run.unpack(run.indexed_ids) | listed)
        run.save(update_fields=["full_ids", "indexed_ids"])
    record_entries(run, given)
