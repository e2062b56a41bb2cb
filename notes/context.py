"""Lays notes out as the text that a run starts with."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from notes.lines import CLOSING, OPENING, Line
from notes.models import Run

SHORTENED = "\nA line ending in … is shortened; open its id for the whole note.\n"
LEFT_OUT = "\n{count} more notes were left out; search memory to fetch them.\n"


@dataclass(frozen=True)
class Memory:
    """All that one member's run in one project could be given, newest first."""

    lines: list[Line]
    topic_names: dict[int, str]
    # Provisional notes that are found by search only.
    withheld: int


@dataclass(frozen=True)
class Recall:
    context: str
    full: int
    indexed: int
    omitted: int
    # Packed as a run stores them.
    full_ids: str = ""
    indexed_ids: str = ""


class Entry(NamedTuple):
    line: Line
    heading: str
    whole: bool

    @property
    def text(self) -> str:
        return self.line.full if self.whole else self.line.short


def compose(memory: Memory, relevant: Sequence[int], *, budget: int, max_chars: int) -> Recall:
    """`relevant` lists note ids, the most relevant first."""
    rank = {note_id: place for place, note_id in enumerate(relevant)}
    by_worth = sorted(
        memory.lines,
        key=lambda n: (not n.pinned, not (n.pinned or n.is_rule), rank.get(n.note_id, len(rank))),
    )
    whole = _given_whole(by_worth, rank, budget)
    topics = {pk: f"\n## {name}\n" for pk, name in memory.topic_names.items()}
    total = len(by_worth) + memory.withheld

    entries = [Entry(line, topics[line.topic_id], line.note_id in whole) for line in by_worth]
    everything = _render(entries, list(topics.values()), total)
    if len(everything.context) <= max_chars:
        return everything

    # When the cap bites, the pins stand first and together, where the reader cannot miss them.
    pins = "\n## Pinned notes\n"
    entries = [entry._replace(heading=pins) if entry.line.pinned else entry for entry in entries]
    room = max_chars - len(OPENING + LEFT_OUT.format(count=total) + CLOSING)
    if room < 0:
        return Recall("", full=0, indexed=0, omitted=total)
    return _render(_fit(entries, room), [pins, *topics.values()], total)


def _given_whole(by_worth: list[Line], rank: Mapping[int, int], budget: int) -> set[int]:
    """All if they fit the budget. Else pins and rules, then relevant and confirmed notes."""
    if sum(len(line.full) for line in by_worth) <= budget:
        return {line.note_id for line in by_worth}
    whole = set()
    for line in by_worth:
        deserving = line.note_id in rank or line.confirmed
        if line.pinned or line.is_rule or (deserving and len(line.full) <= budget):
            whole.add(line.note_id)
            budget -= len(line.full)
        elif line.short == line.full:
            whole.add(line.note_id)
    return whole


def _fit(entries: list[Entry], room: int) -> list[Entry]:
    kept = []
    paid_for: set[str] = set()
    for entry in entries:
        extras = {entry.heading} if entry.whole else {entry.heading, SHORTENED}
        cost = len(entry.text) + sum(map(len, extras - paid_for))
        if cost <= room:
            kept.append(entry)
            paid_for |= extras
            room -= cost
    return kept


def _render(entries: list[Entry], headings: list[str], total: int) -> Recall:
    sections = defaultdict(list)
    for entry in entries:
        sections[entry.heading].append(entry.text)
    full = [entry.line.note_id for entry in entries if entry.whole]
    indexed = [entry.line.note_id for entry in entries if not entry.whole]
    omitted = total - len(entries)

    parts = [OPENING]
    for heading in dict.fromkeys(headings):
        if heading in sections:
            parts += [heading, *sections[heading]]
    if indexed:
        parts.append(SHORTENED)
    if omitted:
        parts.append(LEFT_OUT.format(count=omitted))
    context = "".join([*parts, CLOSING])
    return Recall(context, len(full), len(indexed), omitted, Run.pack(full), Run.pack(indexed))
