"""The text that a run starts with."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from operator import attrgetter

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
    # The entries of these lines, if they are at hand.
    laid_out: list[entries.Entry] | None = field(default=None, compare=False, repr=False)
    # Tells caches of what is made from it that this is the same memory.
    identity: object = field(default_factory=object, init=False, compare=False, repr=False)

    @cached_property
    def entries(self) -> list[entries.Entry]:
        return self.laid_out or entries_of(self.lines, self.topic_names)

    @cached_property
    def serial(self) -> int:
        """Any later change to a note gets a higher one."""
        return max(map(attrgetter("serial"), self.entries), default=0)

    def at(self, moment: datetime) -> "Memory":
        """Without the notes that have ended by then."""
        lasting = [line for line in self.lines if not line.ends or line.ends > moment]
        return replace(self, lines=lasting, laid_out=None)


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
