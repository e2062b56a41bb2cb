"""Find the notes that a note contradicts or repeats."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from memoryportal.judge import claims
from memoryportal.judge.claims import Span
from memoryportal.judge.layers import Array, softmax
from memoryportal.judge.pairs import Label, Pair
from memoryportal.judge.ranking import Index, Vector
from memoryportal.judge.verdicts import MOST_READ, Clash, Finding, Known, Relation

Logits: TypeAlias = Callable[[Sequence[Pair]], Array]


@dataclass(frozen=True)
class Reach:
    """How many of the closest notes the larger model reads."""

    count: int
    least_share_of_closest: float
    most_claims: int = 0
    """With any, pins are read claim by claim, until so many have been."""
    doubt: float = 0
    """Taken off the log-odds of a conflict, times the share by which a note is less close."""


# Of being a duplicate or a conflict, where the model cannot say which.
RELATED = 0.9
QUICK = Reach(3, 0.6)
THOROUGH = Reach(MOST_READ, 0.6, 16, doubt=3)
# Many notes may contradict one new pin, and a copy of the pin among them must not hide those.
FROM_A_PIN = Reach(MOST_READ, 0.25, 2 * MOST_READ, doubt=1.5)
# Of a pin's length. A shorter note cannot say all that it says.
_SHORTEST_PARAPHRASE = 0.6


@dataclass(frozen=True)
class Thresholds:
    """The least probability for each verdict."""

    conflict: float
    sure_conflict: float
    duplicate: float
    unsure: float = 1.0

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Array]) -> Self:
        return cls(**{name: float(value) for name, value in tensors.items()})


@dataclass(frozen=True)
class Reading:
    """What the larger model made of one candidate."""

    position: int
    conflict: float
    duplicate: float
    claim: Span | None = None
    """The part of the pin that is most likely contradicted. None for all of it."""


def index_of(notes: Sequence[Known]) -> Index:
    texts = [claims.searchable(note.text, note.context) for note in notes]
    return Index(texts, [note.vector for note in notes])


def read_closest(
    logits: Logits,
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
        closeness = index_of(others).bearing(claims.searchable(note.text), note.vector)
    ranked: list[int] = np.argsort(-closeness, kind="stable")[: reach.count].tolist()
    closest = float(closeness[ranked[0]])
    least = reach.least_share_of_closest * closest
    positions = ranked[:1] + [position for position in ranked[1:] if closeness[position] >= least]

    asked: list[tuple[int, Span | None]] = []
    pairs: list[Pair] = []
    for position in positions:
        pin, new = pin_first(note, others[position], note_is_pinned)
        parts = _parts_to_read(pin.text, new.text) if reach.most_claims else [None]
        if asked and 0 < reach.most_claims < len(asked) + len(parts):
            break
        asked += [(position, part) for part in parts]
        pairs += [pair_of(pin, new, part) for part in parts]
    rows: dict[int, dict[Span | None, list[float]]] = {}
    for (position, part), row in zip(asked, _probabilities(logits, pairs), strict=True):
        rows.setdefault(position, {})[part] = row
    shares = {at: float(closeness[at]) / closest if closest > 0 else 1.0 for at in rows}
    return [_reading(at, rows[at], reach.doubt * (1 - shares[at])) for at in rows]


def pin_first(note: Known, other: Known, note_is_pinned: bool) -> tuple[Known, Known]:
    return (note, other) if note_is_pinned else (other, note)


def pair_of(
    pin: Known, note: Known, in_pin: Span | None = None, in_note: Span | None = None
) -> Pair:
    """The model expects the established note first."""
    return (
        claims.worded(pin.text, pin.context, in_pin),
        claims.worded(note.text, note.context, in_note),
    )


def find_clash(logits: Logits, pin: Known, note: Known, claim: Span | None) -> Clash:
    """Narrow a contradiction down to one sentence on either side."""

    def worst(spans: list[Span], pair: Callable[[Span], Pair]) -> Span:
        if len(spans) == 1:
            return spans[0]
        rows = _probabilities(logits, [pair(span) for span in spans])
        return spans[int(np.argmax([row[Label.CONFLICT] for row in rows]))]

    start, end = claim or (0, len(pin.text))
    within = [span for span in claims.sentences(pin.text) if start <= span[0] < end]
    in_pin = worst(within[:MOST_READ], lambda span: pair_of(pin, note, span))
    own = claims.sentences(note.text)[:MOST_READ]
    return Clash(in_pin, worst(own, lambda span: pair_of(pin, note, in_pin, span)))


def findings(readings: Sequence[Reading], thresholds: Thresholds) -> list[Finding]:
    """The readings that pass a threshold, strongest first."""
    found = []
    for reading in readings:
        if reading.conflict >= thresholds.conflict:
            sure = reading.conflict >= thresholds.sure_conflict
            found.append(Finding(reading.position, Relation.CONFLICT, reading.conflict, sure))
        elif reading.duplicate >= thresholds.duplicate:
            found.append(Finding(reading.position, Relation.DUPLICATE, reading.duplicate, False))
        elif reading.conflict >= thresholds.unsure:
            found.append(Finding(reading.position, Relation.UNSURE, reading.conflict, False))
        elif reading.duplicate >= 0.5 or reading.duplicate + reading.conflict >= RELATED:
            found.append(Finding(reading.position, Relation.ALIKE, reading.duplicate, False))
    return sorted(found, key=lambda finding: -finding.probability)


def _parts_to_read(pin: str, note: str) -> list[Span | None]:
    parts: list[Span | None] = list(claims.of(pin))
    if len(parts) == 1:
        return [None]
    return [*parts, None] if len(note) >= _SHORTEST_PARAPHRASE * len(pin) else parts


def _reading(position: int, rows: Mapping[Span | None, list[float]], doubt: float) -> Reading:
    """One contradicted claim is a conflict, but a paraphrase must repeat the whole."""
    parts = [part for part in rows if part]
    claim = max(parts, key=lambda part: rows[part][Label.CONFLICT]) if parts else None
    duplicate = rows[None][Label.DUPLICATE] if None in rows else 0.0
    conflict = rows[claim][Label.CONFLICT]
    doubted = conflict / (conflict + (1 - conflict) * math.exp(doubt))
    return Reading(position, doubted, duplicate, claim)


def _probabilities(logits: Logits, pairs: Sequence[Pair]) -> list[list[float]]:
    rows: list[list[float]] = softmax(np.asarray(logits(pairs))).tolist()
    return rows
