"""Chooses a session's notes from the copy, and queues them as pages for its hooks."""

from __future__ import annotations

from memoryportal.client.recall import globs, selection
from memoryportal.client.recall.text import CLOSING, OPENING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from memoryportal.client.recall.entries import Entry
    from memoryportal.client.recall.text import Block
    from memoryportal.client.sessions.copy import Copy
    from memoryportal.client.sessions.state import State

# Claude Code hides all but the start of a hook's text once it passes 10,000 characters.
PAGE_CHARS = 9_900
# Codex takes any length, from one hook.
UNLIMITED = 10**6
MOST_CHARS = 38_000
# More than a prompt's share can hold.
MOST_RELEVANT = 200
# What a page costs besides its notes, in round figures.
FRAME_CHARS = len(OPENING + CLOSING) + 100


def begin(state: State, copy: Copy, *, preface: str, hooks: int) -> None:
    """All that a session starts with, in at most as many pages as it has `hooks`."""
    entries = _not_loaded(state, copy.entries())
    size = _page_size(state) - length(preface)
    max_chars = min(copy.content["start_chars"] - len(preface), hooks * size)
    max_chars -= FRAME_CHARS * min(hooks - 1, max_chars // size)
    while True:
        block = selection.at_start(
            entries,
            paths=state.touched,
            withheld=copy.content["withheld"],
            budget=copy.content["full_chars"],
            max_chars=max_chars,
        ).block
        pages = list(block.pages(size, length)) if block else []
        if len(pages) <= hooks:
            break
        max_chars -= min(max(len(page.text) for page in pages[hooks:]), max_chars // 4)
    state.since = copy.content["serial"]
    _queue(state, entries, pages, preface)


def go_on(state: State, copy: Copy, *, paths: Sequence[str], prompt: str | None = None) -> None:
    """The notes for these files. With a prompt, also those that bear on it, and what changed."""
    bearing = copy.bearing_on(prompt) if prompt else ()
    relevant = [pk for pk in bearing if pk not in state.had][:MOST_RELEVANT]
    entries = _not_loaded(state, copy.follow_ups(state.since, set(relevant)))
    withdrawn = [] if prompt is None else sorted(state.had.keys() - copy.ids())
    given = selection.follow_up(
        entries,
        had=state.had,
        since=None if prompt is None else state.since,
        withdrawn=withdrawn,
        relevant=relevant,
        paths=paths,
        earlier_paths=() if prompt is None else state.touched,
        # Only files bring more than one hook can carry. News waits for the next prompt.
        max_chars=MOST_CHARS if paths else PAGE_CHARS - FRAME_CHARS,
    )
    for note_id in given.withdrawn:
        del state.had[note_id]
    pages = list(given.block.pages(_page_size(state), length)) if given.block else []
    _queue(state, entries, pages)


def length(text: str) -> int:
    """Agents count UTF-16 units, in which an emoji is two characters. The BOM is none."""
    return len(text) if text.isascii() else len(text.encode("utf-16", "replace")) // 2 - 1


def _page_size(state: State) -> int:
    return UNLIMITED if state.client == "Codex" else PAGE_CHARS


def _not_loaded(state: State, entries: list[Entry]) -> list[Entry]:
    if not (loaded := state.loaded):
        return entries
    return [e for e in entries if not (e.marks and loaded.issuperset(e.marks.split()))]


def _queue(state: State, entries: list[Entry], pages: list[Block], preface: str = "") -> None:
    for page in pages:
        state.pages.append((preface + page.text, page.ids(whole=True), page.ids(whole=False)))
        preface = ""
        for row in page.rows:
            if row.whole:
                state.had.update(dict.fromkeys(row.entry.ids, row.entry.serial))
    if preface:
        state.pages.append((preface, [], []))
    waiting = [e for e in entries if (e.paths or e.mentions) and e.ids[0] not in state.had]
    lists = dict.fromkeys(tuple(entry.paths) for entry in waiting)
    state.globs = [(globs.needle(glob), each) for each in lists for glob in each]
    state.names = {name for entry in waiting for name in entry.mentions}
