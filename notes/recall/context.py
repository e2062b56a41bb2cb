"""The text that a run starts with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from memoryportal.client.recall import entries, selection
from notes.models import Run
from notes.recall.lines import Line
from notes.recall.outline import entries_of


@dataclass(frozen=True)
class Memory:
    """All that one member's run in one project could be given, newest first."""

    lines: list[Line]
    topic_names: dict[int, str]
    # Provisional notes that are found by search only.
    withheld: int

    @cached_property
    def entries(self) -> list[entries.Entry]:
        return entries_of(self.lines, self.topic_names)

    @cached_property
    def serial(self) -> int:
        """Any later change to a note gets a higher one."""
        return max((line.serial for line in self.lines), default=0)

    @cached_property
    def _first_end(self) -> datetime | None:
        return min((line.ends for line in self.lines if line.ends), default=None)

    def at(self, moment: datetime) -> "Memory":
        """Without the notes that have ended by then, which the worker has yet to archive."""
        if self._first_end is None or self._first_end > moment:
            return self
        return replace(self, lines=[n for n in self.lines if not n.ends or n.ends > moment])


@dataclass(frozen=True)
class Recall:
    context: str
    full: int
    indexed: int
    omitted: int
    # Packed as a run stores them.
    full_ids: str = ""
    indexed_ids: str = ""
    # That of the memory it was chosen from.
    serial: int = 0

    @classmethod
    def of(cls, given: selection.Given, memory: Memory) -> "Recall":
        if not given.block:
            return cls("", 0, 0, given.omitted, serial=memory.serial)
        full, indexed = given.block.ids(whole=True), given.block.ids(whole=False)
        counts = len(full), len(indexed), given.omitted
        return cls(given.block.text, *counts, Run.pack(full), Run.pack(indexed), memory.serial)


def compose(
    memory: Memory,
    relevant: Sequence[int],
    *,
    budget: int,
    max_chars: int,
    paths: Sequence[str] = (),
) -> Recall:
    """`relevant` lists note ids, the most relevant first."""
    given = selection.at_start(
        memory.entries,
        relevant=relevant,
        paths=paths,
        withheld=memory.withheld,
        budget=budget,
        max_chars=max_chars,
    )
    return Recall.of(given, memory)
