"""What an import finds: notes to be, and what it passes over."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from notes.placements import Placement


@dataclass(frozen=True, kw_only=True)
class Item:
    file: str
    line: int
    text: str
    scope: str | None = None
    project: str | None = None
    kind: str = ""
    rationale: str = ""
    topic: str = ""
    pinned: bool = False
    confirmed: bool = False
    # Exported while it waited for its check against the pins.
    unchecked: bool = False
    resources: Sequence[str] = ()
    # The files of the notes that it links to.
    links: Sequence[str] = ()
    paths: Sequence[str] = ()
    expires_at: datetime | str | None = None
    placement: Placement = field(default_factory=Placement)
    # The note that a preview found it to be.
    note: int | None = None

    @property
    def section(self) -> str:
        return self.placement.section

    @property
    def identity(self) -> Hashable:
        return self.scope, self.project, self.file, self.placement.position, self.text


@dataclass(frozen=True)
class Skipped:
    file: str
    # None for a whole file.
    line: int | None
    # Never quotes the text, which may hold a secret.
    reason: str
    # The file may well hold notes, but has to be mended first.
    unread: bool = False
