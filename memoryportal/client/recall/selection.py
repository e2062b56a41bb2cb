"""What a run is given when it starts, and when it asks again."""

from __future__ import annotations

from memoryportal.client.recall import globs, text
from memoryportal.client.recall.entries import OTHER, PIN, Entry
from memoryportal.client.recall.text import Block, Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

# Of notes that only bear on a prompt or on a file's name.
RELEVANT_CHARS = 4_000
REMARK_CHARS = 600


class Given:
    def __init__(self, block: Block | None, omitted: int, withdrawn: Sequence[int] = ()) -> None:
        # None if there is nothing to say, or no room to say it.
        self.block = block
        self.omitted, self.withdrawn = omitted, withdrawn


def at_start(
    entries: Sequence[Entry],
    *,
    relevant: Sequence[int] = (),
    paths: Sequence[str] = (),
    withheld: int = 0,
    budget: int,
    max_chars: int,
) -> Given:
    """`entries` come in their order of keeping, and `relevant` ids with the best first."""
    with_paths = [entry for entry in entries if entry.paths]
    matching, due = globs_matching(with_paths, paths), entries
    if with_paths:
        due = [entry for entry in entries if not entry.paths or tuple(entry.paths) in matching]
    waiting = _waiting_line(with_paths, matching, min(REMARK_CHARS, max_chars // 10))
    if places := _places(due, relevant):
        due = sorted(due, key=lambda entry: (entry.standing, places.get(entry, len(relevant))))

    # Rows are made only as far as the cap reaches, however many notes there are.
    rest, rows, room = _rows(due, places, budget), [], max_chars
    for row in rest:
        rows.append(row)
        if (room := room - len(row.text)) < 0:
            break
    else:
        everything = Block(rows, after=waiting + _left_out(withheld))
        if len(everything.text) <= max_chars:
            return Given(everything, withheld)

    total = sum([len(entry.ids) for entry in due]) + withheld
    if len(Block([], after=waiting + _left_out(total)).text) > max_chars:
        return Given(None, total)
    rows = text.fit(_pins_together(rows, rest), max_chars, "", waiting + _left_out(total))
    omitted = total - sum(len(row.entry.ids) for row in rows)
    return Given(Block(rows, after=waiting + _left_out(omitted)), omitted)


def follow_up(
    entries: Sequence[Entry],
    *,
    had: Mapping[int, int],
    since: int | None,
    withdrawn: Sequence[int] = (),
    relevant: Sequence[int] = (),
    paths: Sequence[str] = (),
    earlier_paths: Sequence[str] = (),
    relevant_chars: int = RELEVANT_CHARS,
    max_chars: int,
) -> Given:
    """Only what the run has not had. With `since`, that includes all news after that serial."""
    matching = globs_matching(entries, paths)
    # A new note for files that the run has dealt with is news to it as well.
    new = [entry for entry in entries if entry.paths and since is not None and entry.serial > since]
    reached = matching | globs_matching(new, earlier_paths)
    reached |= {tuple(entry.paths) for entry in entries if new and entry.ids[0] in had}
    unseen = [
        entry
        for entry in entries
        if (not entry.paths or tuple(entry.paths) in reached)
        and not (entry.ids[0] in had and entry.is_in(had))
    ]
    news = [] if since is None else [entry for entry in unseen if entry.serial > since]
    revised = [entry for entry in news if entry.ids[0] in had]
    for_paths = [entry for entry in unseen if entry.paths and tuple(entry.paths) in matching]
    places, names = _places(unseen, relevant), globs.names_in(paths)
    bearing = sorted(places, key=places.__getitem__)
    bearing += [entry for entry in unseen if names and not names.isdisjoint(entry.mentions)]

    pins = [entry for entry in news if entry.standing == PIN]
    wanted = dict.fromkeys([*pins, *revised, *for_paths, *_within(bearing, relevant_chars), *news])
    # Those that find no room are told at the next call.
    withdrawn = withdrawn[: min(REMARK_CHARS, max_chars // 4) // 12]
    total = sum(len(entry.ids) for entry in wanted)
    longest = _changes(withdrawn, revised), _left_out(total)
    if not (wanted or withdrawn) or len(Block([], *longest).text) > max_chars:
        return Given(None, total)
    rows = text.fit([Row(entry) for entry in wanted], max_chars, *longest)
    omitted = total - sum(len(row.entry.ids) for row in rows)
    before = _changes(withdrawn, [row.entry for row in rows if row.entry.ids[0] in had])
    return Given(Block(rows, before, _left_out(omitted)), omitted, withdrawn)


def globs_matching(entries: Iterable[Entry], paths: Sequence[str]) -> set[tuple[str, ...]]:
    lists = {tuple(entry.paths) for entry in entries if entry.paths} if paths else ()
    return {each for each in lists if globs.match_any(each, paths)}


def _places(entries: Iterable[Entry], relevant: Sequence[int]) -> dict[Entry, int]:
    rank = {note_id: place for place, note_id in enumerate(relevant)}
    found = (entry for entry in entries if not rank.keys().isdisjoint(entry.ids)) if rank else ()
    return {entry: min(rank[pk] for pk in entry.ids if pk in rank) for entry in found}


def _rows(entries: Sequence[Entry], places: Mapping[Entry, int], budget: int) -> Iterator[Row]:
    """All whole if they fit the budget. Else the room goes to relevant and confirmed notes."""
    room = budget
    if all((room := room - len(entry.full)) >= 0 for entry in entries):
        yield from map(Row, entries)
        return
    for entry in entries:
        deserving = (entry.confirmed or entry in places) and len(entry.full) <= budget
        if whole := entry.standing < OTHER or deserving:
            budget -= len(entry.full)
        yield Row(entry, whole or not entry.short)


def _pins_together(*runs_of_rows: Iterable[Row]) -> Iterator[Row]:
    """When the cap bites, the pins stand first, where the reader cannot miss them."""
    for rows in runs_of_rows:
        for row in rows:
            yield Row(row.entry, with_pins=True) if row.entry.standing == PIN else row


def _within(entries: Iterable[Entry], room: int) -> list[Entry]:
    kept = []
    for entry in dict.fromkeys(entries):
        if (cost := len(entry.full) + len(entry.headings[-1])) <= room:
            kept.append(entry)
            room -= cost
    return kept


def _waiting_line(entries: Iterable[Entry], matching: set[tuple[str, ...]], room: int) -> str:
    lists = (entry.paths for entry in entries if entry.paths and tuple(entry.paths) not in matching)
    names = list(dict.fromkeys(f"`{glob}`" for each in lists for glob in each if glob[0] != "!"))
    return text.WAITING.format(globs=text.listed(names, room)) if names else ""


def _changes(withdrawn: Sequence[int], revised: Sequence[Entry]) -> str:
    ids = [f"#{entry.ids[0]}" for entry in revised]
    gone = text.WITHDRAWN.format(ids=", ".join(f"#{pk}" for pk in withdrawn)) * bool(withdrawn)
    return gone + text.REVISED.format(ids=text.listed(ids, REMARK_CHARS)) * bool(ids)


def _left_out(count: int) -> str:
    return text.LEFT_OUT.format(count=count) if count else ""
