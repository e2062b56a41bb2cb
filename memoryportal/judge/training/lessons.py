"""Turn pins into the labelled pairs that the adapter learns from."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from memoryportal.judge import claims
from memoryportal.judge.claims import Span
from memoryportal.judge.comparer import index_of
from memoryportal.judge.pairs import Label, Pair
from memoryportal.judge.ranking import Index
from memoryportal.judge.training.corpus import Pin
from memoryportal.judge.verdicts import Known

# Unpinned notes are read whole.
_WHOLE_SHARE = 0.15
_NEIGHBOUR_SHARE = 0.4
# Pins say "never" more often than the notes that break them, which must not become a cue.
_REVERSED_SHARE = 0.15
_REPEATED_SHARE = 0.3
_NEAREST = 3
_JOINED_SHARE = 0.25
_RENUMBERED_SHARE = 0.6
_RETYPED_SHARE = 0.06
_NUMBER = re.compile("(?<![0-9])[1-9][0-9]*")


class Lesson(NamedTuple):
    pair: Pair
    label: Label
    # The examples say only that it is no conflict, and it may repeat this one claim.
    may_repeat: bool = False

    @property
    def labels(self) -> set[Label]:
        return {self.label, Label.DUPLICATE} if self.may_repeat else {self.label}

    def size(self) -> int:
        return sum(map(len, self.pair))


def courses(workspaces: Sequence[Sequence[Pin]], known: Mapping[str, Known]) -> list[list[Lesson]]:
    """Terse items, which are most of real files, come last, with a share of the rest again."""
    terse = [pins for pins in workspaces if pins[0].is_terse]
    rest = [pins for pins in workspaces if not pins[0].is_terse]
    again = course(rest, known, seed=1)
    second = course(terse, known) + again[: int(_REPEATED_SHARE * len(again))]
    random.Random(0).shuffle(second)
    return [course(rest, known), second]


def course(
    workspaces: Sequence[Sequence[Pin]], known: Mapping[str, Known], seed: int = 0
) -> list[Lesson]:
    """One pass over the examples, in teaching order."""
    chance = random.Random(seed)
    lessons: list[Lesson] = []
    for pins in workspaces:
        if pins[0].from_a_file:
            lessons += _of_a_file(pins, known, chance)
            continue
        lessons += _neighbours(pins, known, chance)
        for pin in pins:
            lessons += _own_notes(pin, chance, vary=chance.random() < 0.3)
            lessons += _derived_notes(pin, chance)
    chance.shuffle(lessons)
    return lessons


def _of_a_file(
    pins: Sequence[Pin], known: Mapping[str, Known], chance: random.Random
) -> Iterator[Lesson]:
    """Each note beside a claim of its own item, and beside one of a neighbour, which it suits."""
    index = index_of([replace(known[pin.pinned], context=pin.context) for pin in pins])

    def read(pin: Pin, spans: Sequence[Span]) -> str:
        span = None if chance.random() < _WHOLE_SHARE else chance.choice(spans)
        return claims.worded(pin.pinned, pin.context, span)

    def harmless(pin: Pin, note: str, *, is_own: bool = False) -> Lesson:
        spans = claims.of(pin.pinned)
        parts = Index([pin.pinned[start:end] for start, end in spans], [None] * len(spans))
        closest = spans[parts.nearest(note, None, 1)[0]]
        first = read(pin, [closest, chance.choice(spans)])
        return Lesson((first, note), Label.COMPATIBLE, not (is_own and pin.pinned in first))

    for pin in pins:
        for note in pin.conflict:
            start, end = claim = _broken_claim(pin, note)
            yield Lesson((read(pin, [claim]), note), Label.CONFLICT)
            if chance.random() < _REVERSED_SHARE and pin.pinned.endswith("."):
                reversed_pair = claims.worded(note, pin.context), pin.pinned[start:end]
                yield Lesson(reversed_pair, Label.CONFLICT)
        yield from (harmless(pin, note, is_own=True) for note in pin.compatible)
        whole = claims.worded(pin.pinned, pin.context)
        yield from (Lesson((whole, note), Label.DUPLICATE) for note in pin.duplicate)
        for note in (pin.pinned, *pin.notes):
            if chance.random() < _NEIGHBOUR_SHARE:
                bearing = index.bearing(claims.searchable(note), known[note].vector)
                nearest = [pins[at] for at in (-bearing).argsort(kind="stable")]
                # A file may state a rule twice, and a conflict then breaks the closest item too.
                others = [other for other in nearest if other is not pin][note in pin.broken :]
                yield harmless(chance.choice(others[: _NEAREST + 1]), note)


def _broken_claim(pin: Pin, note: str) -> Span:
    start = pin.pinned.index(pin.broken[note])
    end = start + len(pin.broken[note])
    touched = [span for span in claims.of(pin.pinned) if span[0] < end and start < span[1]]
    return touched[0][0], touched[-1][1]


def _neighbours(
    pins: Sequence[Pin], known: Mapping[str, Known], chance: random.Random
) -> Iterator[Lesson]:
    """Notes beside a close pin that is not theirs, as most comparisons in a workspace are."""
    texts = [pin.pinned for pin in pins]
    index = Index(texts, [known[text].vector for text in texts])
    for pin in pins:
        note = chance.choice([pin.pinned, *pin.notes])
        nearest = [texts[at] for at in index.nearest(note, known[note].vector, _NEAREST + 1)]
        neighbours = [text for text in nearest if text != pin.pinned][:_NEAREST]
        yield Lesson((chance.choice(neighbours), note), Label.COMPATIBLE)


def _own_notes(pin: Pin, chance: random.Random, *, vary: bool) -> Iterator[Lesson]:
    # A paraphrase may stand in for the pin, so that shared wording tells nothing of the label.
    wordings = [pin.pinned, *pin.duplicate]
    for notes, label in ((pin.conflict, Label.CONFLICT), (pin.compatible, Label.COMPATIBLE)):
        for note in notes:
            yield Lesson((chance.choice(wordings) if vary else pin.pinned, note), label)
    first, second = chance.sample(wordings, 2) if vary else wordings[:2]
    yield Lesson((first, second), Label.DUPLICATE)


def _derived_notes(pin: Pin, chance: random.Random) -> Iterator[Lesson]:
    if chance.random() < _JOINED_SHARE:
        yield _joined(pin, chance)
    if chance.random() < _RENUMBERED_SHARE:
        yield from _renumbered(pin, chance)
    if chance.random() < _RETYPED_SHARE:
        yield Lesson((pin.pinned, pin.pinned.lower().rstrip(".")), Label.DUPLICATE)


def _renumbered(pin: Pin, chance: random.Random) -> Iterator[Lesson]:
    """The pin with one value changed. A number that a conflict repeats is a name, not a value."""
    in_conflicts = set(_NUMBER.findall(" ".join(pin.conflict)))
    values = [found for found in _NUMBER.finditer(pin.pinned) if found[0] not in in_conflicts]
    if values and in_conflicts - set(_NUMBER.findall(pin.pinned)):
        value = chance.choice(values)
        number = int(value[0])
        other = chance.choice(sorted({number + 1, number + 2, number * 2, number // 2} - {number}))
        changed = f"{pin.pinned[: value.start()]}{other}{pin.pinned[value.end() :]}"
        yield Lesson((pin.pinned, changed), Label.CONFLICT)


def _joined(pin: Pin, chance: random.Random) -> Lesson:
    """A note that says more than the pin is no duplicate, and one wrong sentence is a conflict."""
    said, label = chance.choice(
        [
            (pin.pinned, Label.COMPATIBLE),
            (chance.choice(pin.duplicate), Label.COMPATIBLE),
            (chance.choice(pin.conflict), Label.CONFLICT),
        ]
    )
    sentences = chance.sample([said, chance.choice(pin.compatible)], 2)
    return Lesson((pin.pinned, " ".join(sentences)), label)
