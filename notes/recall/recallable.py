"""A workspace's active notes as lines, from which each reader's memory is cut."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Q
from django.utils import timezone

from memoryportal.workspaces.models import Workspace
from notes.mirrors import Mirror
from notes.models import Link, Status
from notes.recall import lines
from notes.recall.context import Memory
from notes.recall.entries import JUST_TAUGHT
from notes.recall.lines import Line
from notes.recall.outline import Outline

MEMORIES_KEPT = 64


def load_memory(workspace: Workspace, scope_ids: Iterable[int]) -> Memory:
    """The same object for as long as no note in these scopes changes."""
    kind = _ConfirmedOnly if workspace.require_confirmation else _Recallable
    with kind.of(workspace) as recallable:
        return recallable.memory(frozenset(scope_ids))


class _Recallable(Mirror):
    COLUMNS = (*lines.FIELDS, "status", "topic__name", "topic__is_inbox")

    def clear(self) -> None:
        self._outline = Outline()
        self._topics: dict[int, tuple[bool, int, str]] = {}
        self._memories: dict[frozenset[int], Memory] = {}
        # The scope of each note that is found by search only, and how many each scope has.
        self._withheld: dict[int, int] = {}
        self._withheld_in: Counter[int] = Counter()
        # Each disputed pin's flagged line, and the scopes of the notes that dispute it.
        self._disputed: dict[int, tuple[Line, set[int]]] = {}
        # Notes that time alone will change, and when.
        self._timed: dict[int, tuple[datetime, Any]] = {}
        self._next_due: datetime | None = None

    def wanted(self) -> Q:
        return Q(status=Status.ACTIVE)

    def withholds(self, line: Line) -> bool:
        return False

    def take_in(self, rows: list[Any]) -> None:
        disputes = Link.objects.disputing_scopes([row.pk for row in rows if row.pinned])
        topics = {row.topic: (row.topic__is_inbox, row.topic, row.topic__name) for row in rows}
        if not topics.items() <= self._topics.items():
            self._topics |= topics
            ordered = sorted(self._topics.values())
            self._outline.name_topics({pk: lines.topic_title(name) for _, pk, name in ordered})
            self._memories.clear()
        for row in rows:
            self._disputed.pop(row.pk, None)
            if row.pk in disputes:
                self._disputed[row.pk] = lines.line_of(row, disputed=True), disputes[row.pk]
        # A new vector changes no line, and neither does a row that was read before.
        self._put([row for row in rows if row.pinned or not self._has(row)])

    def memory(self, scopes: frozenset[int]) -> Memory:
        if self._next_due and self._next_due <= (now := timezone.now()):
            self._put([row for due, row in self._timed.values() if due <= now])
        if scopes not in self._memories:
            if len(self._memories) >= MEMORIES_KEPT:
                self._memories.clear()
            self._memories[scopes] = self._cut(scopes)
        return self._memories[scopes]

    def _has(self, row: Any) -> bool:
        line = self._outline.line_of(row.pk)
        return line is not None and row.status == Status.ACTIVE and line == lines.line_of(row)

    def _cut(self, scopes: frozenset[int]) -> Memory:
        outline = self._outline
        # Only a dispute that the reader may see flags a pin.
        flagged = [line for line, by in self._disputed.values() if not by.isdisjoint(scopes)]
        if flagged := [line for line in flagged if outline.line_of(line.note_id)]:
            outline = outline.copy()
            outline.put(flagged)
        withheld = sum(self._withheld_in[scope] for scope in scopes)
        return Memory(outline.lines(scopes), outline.topic_names, withheld, outline.entries(scopes))

    def _put(self, rows: list[Any]) -> None:
        now, given, gone = timezone.now(), [], []
        touched: set[int | None] = set()
        for row in rows:
            if earlier_scope := self._withheld.pop(row.pk, None):
                self._withheld_in[earlier_scope] -= 1
            earlier = self._outline.line_of(row.pk)
            touched |= {row.scope, earlier.scope_id if earlier else earlier_scope}
            self._timed.pop(row.pk, None)
            # One that has ended is out, though the worker has yet to archive it.
            if row.status != Status.ACTIVE or (row.expires_at and row.expires_at <= now):
                gone.append(row.pk)
                continue
            moments = row.expires_at, row.taught_at and row.taught_at + JUST_TAUGHT
            if due := min((at for at in moments if at and at > now), default=None):
                self._timed[row.pk] = due, row
            if self.withholds(line := lines.line_of(row)):
                self._withheld[row.pk] = row.scope
                self._withheld_in[row.scope] += 1
                gone.append(row.pk)
            else:
                given.append(line)
        if rows:
            self._outline.drop(gone)
            self._outline.put(given)
            self._next_due = min((due for due, _row in self._timed.values()), default=None)
            self._memories = {s: m for s, m in self._memories.items() if s.isdisjoint(touched)}


class _ConfirmedOnly(_Recallable):
    def withholds(self, line: Line) -> bool:
        return not (line.confirmed or line.pinned)
