"""Turns lines into entries: under their topic, or under their file's headings and in its order."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import groupby
from os.path import commonprefix
from pathlib import PurePosixPath
from typing import NamedTuple

from django.utils import timezone

from memoryportal.client.recall.entries import OTHER, PIN, PINNED_FILE, RULE, TAUGHT, Entry
from notes.models import Joint
from notes.placements import SEPARATOR, Placement
from notes.recall import lines
from notes.recall.lines import Line

JUST_TAUGHT = timedelta(days=7)
# Notes travel together as far as one prompt's share can carry them.
LONGEST_ENTRY = 3_500
SHORTEST_LEAD = 12

_DIRECTIVE = re.compile(
    r"\b(?:never|always|must|only|avoid|do not|don['’]t|should|required?|before|prefer|instead"
    r"|asla|daima|mutlaka|her zaman|sadece|yalnızca|önce|yasak\w*|\w+m[ae]l[ıi]\w*)\b",
    re.IGNORECASE,
)
_LEAD = re.compile(r"[^\n]*[:.：](?: |(?<=：))")
_MENTION = re.compile(
    r"`[./]*(\w[\w.@-]*(?:/[\w.@-]+)*/|[\w@][\w./@-]*\.[a-z]+|\w[\w.-]*/[\w./-]+)`"
)


class Piece(NamedTuple):
    """A note from a file, with those that go on where its text was split."""

    lines: list[Line]
    placement: Placement
    body: str


def loose_entry(line: Line, topic_name: str) -> Entry:
    return _entry([line], (f"\n## {topic_name}\n",), line.full, line.short)


def file_entries(of_one_file: Iterable[Line]) -> Iterator[tuple[Entry, int]]:
    """In the order of the text, each with how readily it gives way to the others."""
    pieces = [Piece([n], n.placement, n.body) for n in of_one_file if n.placement]
    pieces.sort(key=lambda piece: piece.placement.position)
    for _section, in_section in groupby(pieces, lambda piece: piece.placement.section):
        for entry in _section_entries(_rejoined(list(in_section))):
            yield entry, 0 if _DIRECTIVE.search(entry.full) else 2 if "```" in entry.full else 1


def _rejoined(pieces: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if (
            last
            and _follows(piece, last.lines, Joint.TEXT)
            and len(last.body + piece.body) <= LONGEST_ENTRY
        ):
            body = _run_on(last.body, piece.body)
            joined[-1] = Piece([*last.lines, *piece.lines], last.placement, body)
        else:
            joined.append(piece)
    return joined


def _follows(piece: Piece, earlier: list[Line], joint: Joint) -> bool:
    """One label and one end must be true of them all."""
    line, last = piece.lines[0], earlier[-1]
    return (
        piece.placement.joint == joint
        and last.placement is not None
        and piece.placement.position == last.placement.position + 1
        and (line.marks, line.ends) == (last.marks, last.ends)
    )


def _run_on(first: str, second: str) -> str:
    if not first.endswith("\n  ```"):
        return first + " " * (not second.startswith("\n")) + second
    if second.startswith("\n  ```"):
        return first.removesuffix("\n  ```") + "\n" + second[1:].partition("\n")[2]
    return f"{first}\n  … {second}"


def _section_entries(pieces: list[Piece]) -> Iterator[Entry]:
    headings = _headings(pieces[0])
    group: list[Line] = []
    lead = text = ""
    for piece, own_lead in zip(pieces, _leads([piece.body for piece in pieces]), strict=True):
        ids = " ".join(f"#{line.note_id}" for line in piece.lines)
        body = piece.body.removeprefix(own_lead)
        row = f"{'  ' * bool(own_lead)}- [{ids}{piece.lines[0].marks}] {body}\n"
        is_step = group and own_lead == lead and _follows(piece, group, Joint.STEP)
        if is_step and len(text + row) <= LONGEST_ENTRY:
            group, text = [*group, *piece.lines], text + row
            continue
        if group:
            yield _file_entry(group, headings, lead, text)
        group, lead, text = piece.lines, own_lead, row
    yield _file_entry(group, headings, lead, text)


def _leads(bodies: list[str]) -> Iterator[str]:
    """For each text, the opening that it shares with its neighbours. That is printed once."""
    lead = ""
    for body, following in zip(bodies, [*bodies[1:], ""], strict=True):
        if not (lead and body.startswith(lead)):
            shared = _LEAD.match(commonprefix([body, following]))  # noqa: RUF071
            lead = shared[0] if shared and shared[0].count("`") % 2 == 0 else ""
            lead *= len(lead) >= SHORTEST_LEAD
        yield lead


def _headings(piece: Piece) -> tuple[str, ...]:
    placement, paths = piece.placement, piece.lines[0].paths
    origin = f"From {lines.plain(placement.file)} {lines.for_paths(paths)[:1_000]}".rstrip()
    names = filter(None, placement.section.split(SEPARATOR))
    ranked = (f"{'#' * min(n, 6)} {lines.topic_title(name)}\n" for n, name in enumerate(names, 3))
    return (f"\n## {origin}\n", *ranked)


def _file_entry(group: list[Line], headings: tuple[str, ...], lead: str, text: str) -> Entry:
    above = (*headings, f"- {lead.rstrip()}\n") if lead else headings
    return _entry(group, above, text, "  " * bool(lead) + lines.shortened(text))


def _entry(group: list[Line], headings: tuple[str, ...], full: str, short: str) -> Entry:
    first = group[0]
    marks = [line.placement.line_marks if line.placement else "" for line in group]
    mentions = _MENTION.findall(full) if "`" in full and not first.paths else []
    standing = min(map(_standing, group))
    return Entry(
        ids=[line.note_id for line in group],
        serial=max(line.serial for line in group),
        standing=standing,
        confirmed=first.confirmed,
        order=0,
        headings=headings,
        full=full,
        short=short if standing == OTHER and short != full else "",
        paths=first.paths,
        ends=first.ends.timestamp() if first.ends else None,
        marks=" ".join(marks) if all(marks) else "",
        mentions=sorted({"/".join(PurePosixPath(name).parts[-4:]) for name in mentions}),
    )


def _standing(line: Line) -> int:
    if line.pinned:
        return PINNED_FILE if line.placement else PIN
    if line.taught_at and line.taught_at > timezone.now() - JUST_TAUGHT:
        return TAUGHT
    instructs = line.placement and line.placement.instructs
    return RULE if line.is_rule or instructs or line.paths else OTHER
