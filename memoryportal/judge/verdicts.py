"""What the judge takes and gives. Importing this loads no model."""

from dataclasses import dataclass
from enum import StrEnum

from memoryportal.judge.ranking import Vector

# No comparison reads more of the closest notes.
MOST_READ = 12


@dataclass(frozen=True)
class Known:
    """A note with its vector from `Embedder.embed`."""

    text: str
    vector: Vector


class Relation(StrEnum):
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"
    # About the same matter, but short of either threshold. Their words must decide.
    ALIKE = "alike"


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


@dataclass(frozen=True, kw_only=True)
class Remark:
    """A lasting part of a message."""

    words: str
    quote: str
    """The sentence that holds the words, or the words alone."""
    certainty: float
    is_instruction: bool
    shared: bool
    permanent: bool
    """The person said that it lasts, and it does not merely seem to."""
    sensitive: bool
    to_remember: bool
    """The person asks to have it remembered, so it may be a fact as well as a rule."""

    @property
    def may_be_kept(self) -> bool:
        """Health, belief and the like are kept only when the person asks."""
        return self.is_instruction or not self.sensitive
