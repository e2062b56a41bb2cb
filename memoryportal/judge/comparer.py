"""Find the notes that a note contradicts or repeats."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from memoryportal.judge.layers import Array, softmax
from memoryportal.judge.pairs import Label, Pair
from memoryportal.judge.ranking import Index, Vector
from memoryportal.judge.verdicts import MOST_READ, Finding, Known, Relation


@dataclass(frozen=True)
class Reach:
    """How many of the closest notes the larger model reads."""

    count: int
    least_share_of_closest: float


# Of being a duplicate or a conflict, where the model cannot say which.
RELATED = 0.9
QUICK = Reach(3, 0.6)
THOROUGH = Reach(8, 0.45)
# Many notes may contradict one new pin, and a copy of the pin among them must not hide those.
FROM_A_PIN = Reach(MOST_READ, 0.25)


@dataclass(frozen=True)
class Thresholds:
    """The least probability for each verdict."""

    conflict: float
    sure_conflict: float
    duplicate: float

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Array]) -> Self:
        return cls(**{name: float(value) for name, value in tensors.items()})


@dataclass(frozen=True)
class Reading:
    """What the larger model made of one candidate."""

    position: int
    conflict: float
    duplicate: float


def read_closest(
    logits: Callable[[Sequence[Pair]], Array],
    note: Known,
    others: Sequence[Known],
    reach: Reach,
    *,
    note_is_pinned: bool = False,
    closeness: Vector | None = None,
) -> list[Reading]:
    if not others:
        return []
    if closeness is None:
        index = Index([other.text for other in others], [other.vector for other in others])
        closeness = index.closeness(note.text, note.vector)
    ranked: list[int] = np.argsort(-closeness, kind="stable")[: reach.count].tolist()
    least = reach.least_share_of_closest * closeness[ranked[0]]
    positions = ranked[:1] + [position for position in ranked[1:] if closeness[position] >= least]
    # The model expects the established note first.
    texts = [others[position].text for position in positions]
    pairs = [(note.text, text) if note_is_pinned else (text, note.text) for text in texts]
    return [
        Reading(position, row[Label.CONFLICT], row[Label.DUPLICATE])
        for position, row in zip(
            positions, softmax(np.asarray(logits(pairs))).tolist(), strict=True
        )
    ]


def findings(readings: Sequence[Reading], thresholds: Thresholds) -> list[Finding]:
    """The readings that pass a threshold, strongest first."""
    found = []
    for reading in readings:
        if reading.conflict >= thresholds.conflict:
            sure = reading.conflict >= thresholds.sure_conflict
            found.append(Finding(reading.position, Relation.CONFLICT, reading.conflict, sure))
        elif reading.duplicate >= thresholds.duplicate:
            found.append(Finding(reading.position, Relation.DUPLICATE, reading.duplicate, False))
        elif reading.duplicate >= 0.5 or reading.duplicate + reading.conflict >= RELATED:
            found.append(Finding(reading.position, Relation.ALIKE, reading.duplicate, False))
    return sorted(found, key=lambda finding: -finding.probability)
