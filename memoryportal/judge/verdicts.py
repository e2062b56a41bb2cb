"""What the judge takes and gives. Importing this loads no model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from memoryportal.judge.claims import Span
from memoryportal.judge.ranking import Vector

# No comparison reads more of the closest notes.
MOST_READ = 12


@dataclass(frozen=True)
class Known:
    """A note with its vector from `Embedder.embed`."""

    text: str
    vector: Vector
    context: str = ""
    """From `claims.context_of`."""


class Relation(StrEnum):
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"
    # About the same matter, but short of either threshold. Their words must decide.
    ALIKE = "alike"
    # Perhaps a contradiction, which is worth a person's look.
    UNSURE = "unsure"


class Clash(NamedTuple):
    """Where the two sentences stand that contradict each other."""

    in_pin: Span
    in_note: Span


@dataclass(frozen=True)
class Finding:
    """How a note relates to the one at `position` among those it was compared with."""

    position: int
    relation: Relation
    probability: float
    sure: bool
    """A contradiction certain enough to supersede an unpinned note without asking."""
    clash: Clash | None = None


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
    advised: bool = False
    """Only an operator's larger model is sure of it."""
    reworded: str = ""
    """The words as a sentence of their own, if an operator's larger model gave one."""

    @property
    def may_be_kept(self) -> bool:
        """Health, belief and the like are kept only when the person asks."""
        return self.is_instruction or not self.sensitive


@dataclass(frozen=True, kw_only=True)
class Hearing:
    """All that a message means for memory."""

    remarks: Sequence[Remark] = ()
    doubtful: Sequence[Remark] = ()
    """More likely lasting than not, but short of the threshold."""
    changes_the_last: bool = False
    """It takes back or amends what the person has just said."""
    changes_a_named: bool = False
    """The same for something older, which it names."""
    hushes: bool = False
    """The person does not want this message remembered, or the one before."""
    hushes_the_next: bool = False

    @property
    def takes_back(self) -> bool:
        return self.changes_the_last or self.changes_a_named or self.hushes
