"""The small core that is always loaded: the pins, then what else there is to search for."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.client.recall.text import CLOSING, OPENING
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Notification, Project, Workspace
from memoryportal.workspaces.notifications import tell_admins_once
from notes.models import Event, Note
from notes.recall import memory_for
from notes.recall.context import Memory
from notes.recall.recallable import load_memory
from notes.signals import note_saved

PINS = "\n## Pinned\n"
TOPICS = "\n## Topics, with their number of notes\n"
PINS_LEFT_OUT = "{count} more pinned notes were left out; search memory to fetch them.\n"


@dataclass(frozen=True)
class Skeleton:
    context: str
    note_ids: list[int]
    # Pinned notes that did not fit.
    omitted: int

    @property
    def pinned(self) -> int:
        return len(self.note_ids)


def skeleton(actor: Actor, project: Project | None) -> Skeleton:
    return compose(memory_for(actor, project), actor.workspace.skeleton_chars)


def compose(memory: Memory, max_chars: int) -> Skeleton:
    pins = sorted((line for line in memory.lines if line.pinned), key=lambda n: not n.is_rule)
    room = max_chars - len(OPENING + PINS + CLOSING)
    if sum(len(pin.full) for pin in pins) > room:
        room -= len(PINS_LEFT_OUT.format(count=len(pins)))
    kept, room = _take([pin.full for pin in pins], room)
    omitted = len(pins) - len(kept)

    counts = Counter(line.topic_id for line in memory.lines)
    names = ((memory.topic_names[pk], count) for pk, count in counts.most_common())
    topics, room = _take([f"- {name}: {count}\n" for name, count in names], room - len(TOPICS))

    body = PINS * bool(pins) + "".join(kept) + PINS_LEFT_OUT.format(count=omitted) * bool(omitted)
    body += TOPICS * bool(topics) + "".join(topics)
    fitting = set(kept)
    note_ids = [pin.note_id for pin in pins if pin.full in fitting]
    return Skeleton(OPENING + body + CLOSING, note_ids, omitted)


@receiver(note_saved)
def watch_pins(note: Note, event: Event, **kwargs: Any) -> None:
    if (note.pinned or event == Event.UNPINNED) and not note.scope.is_personal:
        jobs.enqueue(
            warn_if_pins_overflow,
            note.workspace_id,
            workspace_id=note.workspace_id,
            priority=Job.Priority.CHECK,
            needs_model=False,
        )


def warn_if_pins_overflow(workspace_id: int) -> None:
    """Looks only at pins that every admin sees: a warning must say nothing about others."""
    workspace = Workspace.objects.get(pk=workspace_id)
    shared = list(workspace.scopes.filter(owner=None).exclude(project__restricted=True))
    overflow = any(
        compose(
            load_memory(workspace, [s.pk for s in shared if s.enters_run(None, scope.project_id)]),
            workspace.skeleton_chars,
        ).omitted
        for scope in shared
    )
    with transaction.atomic():
        if overflow:
            tell_admins_once(workspace, Notification.Kind.PINS_OVERFLOW, flag="told_pins_overflow")
        else:
            Workspace.objects.filter(pk=workspace_id).update(told_pins_overflow=False)


def _take(texts: list[str], room: int) -> tuple[list[str], int]:
    """The texts that fit whole, and the room that they leave."""
    taken = []
    for text in texts:
        if len(text) <= room:
            taken.append(text)
            room -= len(text)
    return taken, room
