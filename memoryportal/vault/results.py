"""What became of one changed file."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    CREATED = "created"
    MERGED = "merged"
    EDITED = "edited"
    ARCHIVED = "archived"
    RESTORED = "restored"
    # The note is pinned, and the file's wording now waits for a person as a note of its own.
    CONFLICT = "conflict"
    BOTH_KEPT = "both kept"
    UNCHANGED = "unchanged"
    REFUSED = "refused"


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    # The note that the file stands for from now on.
    note: int | None
    notices: Sequence[str] = ()
    born_here: bool = False
    extra: str = ""
    # Names of files. Only the vault knows their notes, and only once all its files are in.
    link: Sequence[str] = ()
    unlink: Sequence[str] = ()
