"""Keeps entries in the order in which they stay when room is short, as lines come and go."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import accumulate, takewhile
from typing import NamedTuple, Self

from memoryportal.client.recall.entries import OTHER, PIN, RULE, Entry
from notes.recall.entries import file_entries, loose_entry
from notes.recall.lines import Line

# The newest rules go ahead of instruction files up to here, so that neither crowds the other out.
NEW_RULES_CHARS = 5_000
MAIN_FILES = {"agents.md", "claude.md"}

# In the text, each file has a range of places to itself, and the topics follow the files.
_PLACES_PER_FILE, _FIRST_TOPIC_PLACE = 2**24, 2**50
_STANDINGS = range(PIN, OTHER + 1)
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


class _File(NamedTuple):
    """What every client loads sorts first, and a folder's file after its parent's."""

    aside: bool
    depth: int
    scope_id: int
    name: str
    paths: tuple[str, ...]


class Outline:
    """The lines of several scopes. An entry that it has handed out is never changed."""

    def __init__(self) -> None:
        self.topic_names: dict[int, str] = {}
        self._topic_places: dict[int, int] = {}
        self._lines: dict[int, Line] = {}
        self._newest_first: list[Line] = []
        # By standing: each entry after its line's age and its scope, newest first.
        self._loose: list[list[tuple[tuple[timedelta, int], int, Entry]]] = [[] for _ in _STANDINGS]
        self._file_lines: dict[_File, dict[int, Line]] = {}
        self._file_entries: dict[_File, list[tuple[Entry, int]]] = {}
        # By standing: each entry after its scope, the last to give way first.
        self._filed: list[list[tuple[int, Entry]]] = [[] for _ in _STANDINGS]
        self._changed_files: set[_File] = set()

    def line_of(self, note_id: int) -> Line | None:
        return self._lines.get(note_id)

    def copy(self) -> Self:
        self._lay_out_files()
        twin = copy(self)
        twin._lines, twin._newest_first = self._lines.copy(), self._newest_first.copy()
        twin._loose = [each.copy() for each in self._loose]
        twin._file_lines = {file: lines.copy() for file, lines in self._file_lines.items()}
        twin._file_entries, twin._changed_files = self._file_entries.copy(), set()
        return twin

    def name_topics(self, names: Mapping[int, str]) -> None:
        """In the order of the text."""
        before = {pk: (self._topic_places[pk], name) for pk, name in self.topic_names.items()}
        self.topic_names = dict(names)
        self._topic_places = {pk: place for place, pk in enumerate(names, _FIRST_TOPIC_PLACE)}
        if moved := {pk for pk in before if before[pk] != (self._topic_places[pk], names[pk])}:
            self.put([n for n in self._newest_first if n.topic_id in moved and not n.placement])

    def put(self, lines: Sequence[Line]) -> None:
        self.drop(line.note_id for line in lines)
        for line in lines:
            self._lines[line.note_id] = line
            insort(self._newest_first, line, key=_age)
            if file := _file_of(line):
                self._file_lines.setdefault(file, {})[line.note_id] = line
                self._changed_files.add(file)
            else:
                entry = loose_entry(line, self.topic_names[line.topic_id])
                entry.order = self._topic_places[line.topic_id]
                insort(self._loose[entry.standing], (_age(line), line.scope_id, entry))

    def drop(self, note_ids: Iterable[int]) -> None:
        for line in filter(None, (self._lines.pop(pk, None) for pk in note_ids)):
            age = _age(line)
            del self._newest_first[bisect_left(self._newest_first, age, key=_age)]
            if file := _file_of(line):
                del self._file_lines[file][line.note_id]
                self._changed_files.add(file)
                continue
            for loose in self._loose:
                if (at := bisect_left(loose, (age,))) < len(loose) and loose[at][0] == age:
                    del loose[at]

    def lines(self, scopes: Container[int]) -> list[Line]:
        return [line for line in self._newest_first if line.scope_id in scopes]

    def entries(self, scopes: Container[int]) -> list[Entry]:
        self._lay_out_files()
        entries: list[Entry] = []
        for standing in _STANDINGS:
            loose = [entry for _, scope, entry in self._loose[standing] if scope in scopes]
            filed = [entry for scope, entry in self._filed[standing] if scope in scopes]
            ahead = _new_rules(loose) if standing == RULE else len(loose)
            loose[ahead:ahead] = filed
            entries += loose
        return entries

    def _lay_out_files(self) -> None:
        if not self._changed_files:
            return
        for file in self._changed_files:
            self._file_entries[file] = list(
                file_entries(sorted(self._file_lines[file].values(), key=_age))
            )
            if not self._file_lines[file]:
                del self._file_lines[file], self._file_entries[file]
        by_urgency = defaultdict(list)
        for rank, file in enumerate(sorted(self._file_entries)):
            entries = self._file_entries[file]
            if file in self._changed_files or entries[0][0].order != rank * _PLACES_PER_FILE:
                entries = self._file_entries[file] = [
                    (entry.placed_at(place), weight)
                    for place, (entry, weight) in enumerate(entries, rank * _PLACES_PER_FILE)
                ]
            for entry, weight in entries:
                by_urgency[entry.standing, file.aside, weight].append((file.scope_id, entry))
        self._filed, self._changed_files = [[] for _ in _STANDINGS], set()
        for urgency in sorted(by_urgency):
            self._filed[urgency[0]] += by_urgency[urgency]


def entries_of(all_lines: Sequence[Line], topic_names: Mapping[int, str]) -> list[Entry]:
    """`all_lines` come newest first."""
    outline = Outline()
    outline.name_topics(topic_names)
    outline.put(
        [replace(n, written_at=_LONG_AGO - timedelta(0, age)) for age, n in enumerate(all_lines)]
    )
    return outline.entries({line.scope_id for line in all_lines})


def _age(line: Line) -> tuple[timedelta, int]:
    return _LONG_AGO - (line.written_at or _LONG_AGO), -line.note_id


def _file_of(line: Line) -> _File | None:
    if not line.placement:
        return None
    name = line.placement.file
    aside = name.rpartition("/")[2].lower() not in MAIN_FILES
    return _File(aside, name.count("/"), line.scope_id, name, tuple(line.paths))


def _new_rules(rules: Iterable[Entry]) -> int:
    sizes = accumulate(len(entry.full) for entry in rules)
    return len(list(takewhile(lambda size: size <= NEW_RULES_CHARS, sizes)))
