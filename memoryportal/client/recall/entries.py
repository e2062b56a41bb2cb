"""What recall chooses among: a note, or several that travel together, ready to be printed."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

# What is kept first when room is short.
PIN, TAUGHT, PINNED_FILE, RULE, OTHER = range(5)


class Entry:
    __slots__ = (  # noqa: RUF023  (in the order of a row)
        "ids",
        "serial",
        "standing",
        "confirmed",
        "order",
        "headings",
        "full",
        "short",
        "paths",
        "ends",
        "marks",
        "mentions",
    )

    def __init__(
        self,
        ids: Sequence[int],
        serial: int,
        standing: int,
        confirmed: bool,
        order: int,
        headings: Sequence[str],
        full: str,
        short: str,
        paths: Sequence[str],
        ends: float | None,
        marks: str,
        mentions: Sequence[str],
    ) -> None:
        self.ids = ids
        # Grows whenever a run that had these notes should get them again.
        self.serial = serial
        self.standing = standing
        self.confirmed = confirmed
        # Its place in the text, and the lines that stand above it there.
        self.order = order
        self.headings = headings
        self.full = full
        # Blank if it is never shortened.
        self.short = short
        self.paths = paths
        self.ends = ends
        # The lines of the file that it came from: see `marks_of`.
        self.marks = marks
        # The files and folders that its text names.
        self.mentions = mentions

    @property
    def row(self) -> list[object]:
        return [getattr(self, name) for name in self.__slots__]

    def placed_at(self, order: int) -> Entry:
        twin = Entry(*self.row)  # type: ignore[arg-type]
        twin.order = order
        return twin

    def is_in(self, had: Mapping[int, int]) -> bool:
        """`had` has the serial with which each note was given."""
        return all(pk in had for pk in self.ids) and max(had[pk] for pk in self.ids) >= self.serial


def marks_of(lines: Sequence[str]) -> list[str]:
    """Checksums by which a laptop sees that a file which its client loaded has these lines."""
    from zlib import crc32

    bare = ("".join(line.split()) for line in lines)
    return [f"{crc32(line.encode(errors='replace')):x}" for line in bare if line]
