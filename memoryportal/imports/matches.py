"""Pairs the items of files with the notes that they became before."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from memoryportal.imports.items import Item
from memoryportal.judge.words import terms
from notes.models import Event, Note, NoteEvent, NoteQuerySet, Source
from notes.placements import Placement, wording_of

# Of its words, so many must remain for an edited line to be the same one.
LEAST_LIKENESS = 0.5
# An edited line is looked for among so many of the nearest.
NEIGHBOURS = 100
SHORTEST_PIECE = 12

# Version 0.1.0 wrote headings before a note's words, and paths after them.
_OLD_ENDING = re.compile(r" \(Applies to `[^\n]*`\)\Z")
_OLD_JOINT = re.compile(r"[:;.!?] |[：。]")


@dataclass
class Match:
    note: Note
    # Its text is the item's as version 0.1.0 wrote it.
    in_old_form: bool = False
    # Further notes of that version, which the item now holds too.
    absorbed: list[Note] = field(default_factory=list)


class Matcher:
    """Each pass pairs some of what the earlier ones left. A note goes to one item only."""

    def __init__(self, items: Sequence[Item], notes: NoteQuerySet) -> None:
        self.matches: dict[Hashable, Match] = {}
        self._items, self._notes = items, notes
        # A note in use stands for its text before any other.
        self._free = {n.pk: n for n in sorted(notes, key=lambda n: (n.is_retired, n.position))}
        self._earlier = defaultdict(list)
        edits = NoteEvent.objects.filter(note__in=notes, kind=Event.EDITED).order_by("pk")
        for note_id, text in edits.values_list("note", "earlier_text"):
            self._earlier[note_id].append(text)

    @property
    def items_left(self) -> list[Item]:
        return [item for item in self._items if item.identity not in self.matches]

    @property
    def notes_left(self) -> list[Note]:
        return list(self._free.values())

    def by_words(self, *, whole_files: bool) -> None:
        self._pair(lambda item: item.note, lambda note: note.pk)
        self._pair(
            lambda i: (i.placement.file, i.placement.section, *i.paths, _step(i.placement)),
            lambda note: (note.file, note.section, *note.filed_paths, _step(note)),
        )
        if whole_files:
            self._pair(lambda i: (i.placement.file, i.section), lambda n: (n.file, n.section))
            self._pair(lambda i: (i.placement.file,), lambda note: (note.file,))
        self._pair(
            lambda i: (i.section, *i.paths, _step(i.placement)),
            lambda note: (note.section, *note.paths, _step(note)),
        )
        # A note that nobody took from a file says it for every heading.
        self._pair(lambda i: None if i.placement.joint else (), _if_unplaced)
        self._by_old_form(whole_files)

    def by_moves(self, own: Callable[[Note], bool]) -> None:
        """The same words, under any heading of any file."""
        self._pair(lambda item: (), lambda note: () if own(note) else None)

    def by_likeness(self, own: Callable[[Note], bool]) -> None:
        """Edited lines: within each file, and then among the files that came and went."""
        files = {item.placement.file for item in self._items}
        gone = {note.file for note in self.notes_left if own(note)} - files
        for by_file in (True, False):
            items, notes = defaultdict(list), defaultdict(list)
            for item in self.items_left:
                items[item.placement.file * by_file].append(item)
            for note in self.notes_left:
                if own(note) and not note.is_retired and (by_file or note.file in gone):
                    notes[note.file * by_file].append(note)
            for file in items.keys() & notes.keys():
                self._most_alike(items[file], notes[file])
        self._by_place(own)

    def _pair(
        self,
        item_key: Callable[[Item], Hashable | None],
        note_key: Callable[[Note], Hashable | None],
    ) -> None:
        """What a file said last counts before what a note says now, or said earlier."""
        if not (items := [item for item in self.items_left if item_key(item) is not None]):
            return
        index = defaultdict(list)
        for note in reversed(self.notes_left):
            if (key := note_key(note)) is not None:
                for words in self._wordings(note):
                    index[key, words].append(note)
        for words_of in (_exact_words, _plain_words):
            for item in items:
                found = index.get((item_key(item), words_of(item)), [])
                while found and item.identity not in self.matches:
                    self._claim(item, Match(found.pop()))

    def _wordings(self, note: Note) -> Iterator[str]:
        yield from (note.filed_wording, note.fingerprint)
        yield from map(Note.fingerprint_of, self._earlier.get(note.pk, ()))

    def _claim(self, item: Item, match: Match) -> None:
        if item.identity not in self.matches and match.note.pk in self._free:
            del self._free[match.note.pk]
            self.matches[item.identity] = match

    def _by_old_form(self, whole_files: bool) -> None:
        sources = Source.objects.filter(
            note__in=self._notes.filter(filed_wording=""), channel=Source.Channel.FILE, via=None
        ).exclude(spot="")
        old: dict[str, dict[int, str]] = defaultdict(dict)
        items = defaultdict(list)
        for file, note_id in sources.values_list("place", "note"):
            if note := self._free.get(note_id):
                text = [*self._earlier.get(note_id, ()), note.text][0]
                old[file][note_id] = _OLD_ENDING.sub("", text)
        for item in self.items_left:
            if item.placement.file and (whole_files or item.note):
                items[item.file].append(item)
        for file in items.keys() & old.keys():
            self._by_ending(items[file], old[file])
            self._by_pieces(items[file], old[file])

    def _by_ending(self, items: list[Item], old: dict[int, str]) -> None:
        endings = defaultdict(list)
        for note_id, text in old.items():
            for start in (0, *(joint.end() for joint in _OLD_JOINT.finditer(text))):
                endings[text[start:]].append(note_id)
        for item in sorted(items, key=lambda item: -len(item.text)):
            for note_id in endings[item.text]:
                if note_id in self._free and item.note in (None, note_id):
                    self._claim(item, Match(self._free[note_id], in_old_form=True))

    def _by_pieces(self, items: list[Item], old: dict[int, str]) -> None:
        """Without its headings, what was several notes may now fit one."""
        left = [(item, _letters(item.text)) for item in items if item.identity not in self.matches]
        for note_id in [note_id for note_id in old if note_id in self._free]:
            pieces = [
                _letters(piece) for piece in _OLD_JOINT.split(old[note_id].split(": ", 1)[-1])
            ]
            holders = (item for item, text in left if all(piece in text for piece in pieces))
            if len("".join(pieces)) >= SHORTEST_PIECE and (item := next(holders, None)):
                if match := self.matches.get(item.identity):
                    match.absorbed.append(self._free.pop(note_id))
                else:
                    self._claim(item, Match(self._free[note_id], in_old_form=True))

    def _most_alike(self, items: list[Item], notes: list[Note]) -> None:
        words = {note.pk: set(terms(note.text)) for note in notes}
        scored = []
        for place, item in enumerate(items):
            own = set(terms(item.text))
            for note in _nearest(notes, place * len(notes) // len(items)):
                likeness = 2 * len(own & words[note.pk]) / (len(own) + len(words[note.pk]) or 1)
                if likeness >= LEAST_LIKENESS:
                    scored.append((-likeness, note.section != item.section, place, note.pk))
        for *_score, place, note_id in sorted(scored):
            if note_id in self._free:
                self._claim(items[place], Match(self._free[note_id]))

    def _by_place(self, own: Callable[[Note], bool]) -> None:
        """A short line can change half its words. It is the same one if its neighbours are."""
        notes = {(n.file, n.position): n for n in self.notes_left if own(n) and not n.is_retired}
        was_at = {
            (item.placement.file, item.placement.position): match.note.position
            for item in self._items
            if (match := self.matches.get(item.identity))
        }
        for item in self.items_left:
            file, position = item.placement.file, item.placement.position
            before = was_at.get((file, position - 1), -1 if position == 0 else None)
            note = None if before is None else notes.get((file, before + 1))
            if note and was_at.get((file, position + 1), note.position + 1) == note.position + 1:
                shares_a_word = set(terms(note.text)) & set(terms(item.text))
                if shares_a_word and note.section == item.section:
                    self._claim(item, Match(note))


def _exact_words(item: Item) -> str:
    return wording_of(item.text, item.rationale)


def _plain_words(item: Item) -> str:
    return Note.fingerprint_of(item.text)


def _step(placed: Note | Placement) -> int | None:
    """The same words can go on from two different beginnings."""
    return placed.position if placed.joint else None


def _if_unplaced(note: Note) -> tuple[()] | None:
    return None if note.file or note.section or note.paths else ()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _nearest(notes: list[Note], middle: int) -> list[Note]:
    return notes[max(middle - NEIGHBOURS // 2, 0) :][:NEIGHBOURS]
