"""A note as a line of an agent's context. Its text can forge nothing around it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from notes.models import Kind, Link, NoteQuerySet
from notes.placements import Placement

SHORT_LINE = 80
# What `line_of` needs of a note.
FIELDS = (
    *("pk", "topic", "scope", "scope__owner", "kind", "pinned", "confirmed", "serial", "text"),
    *("rationale", "paths", "expires_at", "taught_at", "written_at", *Placement.FIELDS),
)

# Invisible characters could split a marker, or hide text from the people who read the note.
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]")
_BLOCK_MARKER = re.compile(r"<(?=\s*/?\s*memory)", re.IGNORECASE)
_LABEL = re.compile(r"\[(\s*#\s*\d+[^\]]*|[^\[\]]*pinned[^\[\]]*)\]", re.IGNORECASE)
_RECALLED = re.compile(
    rf"<memory>.*?(?:</memory>|\Z)|\[#\d+ (?:{'|'.join(Kind.values)})[a-z, ]*\][^\n]*"
    r"|(?<=- )\[#\d+[#\d a-z,]*\][^\n]*",
    re.S,
)
FENCED = re.compile(r"```([\w+#.-]*)\n((?:(?!```).)+)\n```", re.S)


@dataclass(frozen=True, slots=True)
class Line:
    note_id: int
    topic_id: int
    pinned: bool
    is_rule: bool
    confirmed: bool
    # It stands alone: it names its section and its paths.
    full: str
    # The same as `full` if that is short enough.
    short: str
    serial: int = 0
    paths: Sequence[str] = ()
    ends: datetime | None = None
    taught_at: datetime | None = None
    scope_id: int = 0
    # For a note that is printed under its file's headings: where, its marks and its bare words.
    placement: Placement | None = None
    marks: str = ""
    body: str = ""
    written_at: datetime | None = None


def plain(text: str) -> str:
    return _harmless(" ".join(_visible(text).split()))


def with_code(text: str) -> str:
    """Like `plain`, but code keeps its lines. They are indented and fenced, so they stay code."""
    if "```" not in text:
        return plain(text)
    pieces = iter(FENCED.split(_visible(text)))
    rows = [plain(next(pieces))]
    for language, code, prose in zip(pieces, pieces, pieces, strict=True):
        rows += [f"```{language}", *map(str.rstrip, code.splitlines()), "```"]
        rows += [f"… {plain(prose)}"] * bool(prose.strip())
    return _harmless("\n  ".join(rows))


def without_recalled(text: str) -> str:
    """Takes out a block of memory, and any of its lines that stand alone."""
    return _RECALLED.sub("", text)


def topic_title(name: str) -> str:
    """An agent can name a topic, and must not make one pass for the section of pins."""
    title = plain(name)
    return f'Topic "{title}"' if "pinned" in title.lower() else title


def for_paths(globs: Sequence[str]) -> str:
    return plain(f"(for {', '.join(f'`{glob}`' for glob in globs)})") if globs else ""


def shortened(line: str) -> str:
    line = " ".join(line.split())
    return (line if len(line) <= SHORT_LINE else line[: SHORT_LINE - 1].rstrip() + "…") + "\n"


def load(notes: NoteQuerySet, visible_scopes: Iterable[int]) -> list[Line]:
    """The lines of `notes`, newest first. Only a dispute that the reader may see flags a pin."""
    flagged = Link.objects.flagged_for(visible_scopes)
    rows = notes.order_by("-written_at", "-pk").values_list(*FIELDS, named=True)
    return [line_of(row, disputed=row.pk in flagged) for row in rows]


def line_of(row: Any, *, disputed: bool = False) -> Line:
    marks = ", pinned" * row.pinned + ", personal" * bool(row.scope__owner)
    marks += ", disputed" * disputed
    body = with_code(f"{row.text} (Why: {row.rationale})" if row.rationale else row.text)
    if row.expires_at:
        body += f" (until {row.expires_at:%Y-%m-%d %H:%M} UTC)"
    heading = f"{plain(row.section)}: " if row.section else ""
    where = f" {for_paths(row.paths)}" if row.paths else ""
    full = f"- [#{row.pk} {row.kind}{marks}] {heading}{body}{where}\n"
    return Line(
        row.pk,
        row.topic,
        row.pinned,
        row.kind == Kind.RULE,
        row.confirmed,
        full,
        shortened(full),
        row.serial,
        row.paths,
        row.expires_at,
        row.taught_at,
        row.scope,
        Placement.of(row) if row.file else None,
        marks,
        body,
        row.written_at,
    )


def _visible(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", text).replace("📌", "(pin)")


def _harmless(text: str) -> str:
    if "<" in text:
        text = _BLOCK_MARKER.sub("‹", text)
    return _LABEL.sub(r"(\1)", text) if "[" in text else text
