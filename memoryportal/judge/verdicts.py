"""What the judge takes and gives. Importing this does not load torch."""

from dataclasses import dataclass
from enum import StrEnum

from memoryportal.judge.ranking import Vector


@dataclass(frozen=True)
class Known:
    """A note with its vector from `Embedder.embed`."""

    text: str
    vector: Vector


class Relation(StrEnum):
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"


@dataclass(frozen=True)
class Finding:
    """How a note relates to the one at `position` among those it was compared with."""

    position: int
    relation: Relation
    probability: float
    sure: bool
    """A contradiction certain enough to supersede an unpinned note without asking."""


@dataclass(frozen=True)
class TopicProfile:
    default_keys: tuple[str, ...]
    """The default topics that this one stands for: none for a team's own, several after merges."""
    name: str
    description: str
    note_vectors: Vector
    """One row for each of a sample of its notes."""


@dataclass(frozen=True)
class Filing:
    topic: int | None
    """A position among the given topics, or None for the Inbox."""
    kind: str
