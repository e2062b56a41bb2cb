"""What an import finds: notes to be, and what it passes over."""

from collections.abc import Sequence
from dataclasses import dataclass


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


@dataclass(frozen=True)
class Skipped:
    file: str
    # None for a whole file.
    line: int | None
    # Never quotes the text, which may hold a secret.
    reason: str
