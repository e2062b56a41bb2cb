"""Turn pins into the labelled pairs that the adapter learns from."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memoryportal.judge.pairs import Label, Pair
from memoryportal.judge.ranking import Index
from memoryportal.judge.training.corpus import Pin
from memoryportal.judge.verdicts import Known

_LESSON_COUNT = 11_400
_NEAREST = 3
_JOINED_SHARE = 0.25
_RENUMBERED_SHARE = 0.6
_RETYPED_SHARE = 0.06
_NUMBER = re.compile("(?<![0-9])[1-9][0-9]*")


class Lesson(NamedTuple):
    pair: Pair
    label: Label


def course(workspaces: Sequence[Sequence[Pin]], known: Mapping[str, Known]) -> list[Lesson]:
    """Passes over the examples, each with other wordings and neighbours, in teaching order."""
    chance = random.Random(0)
    lessons: list[Lesson] = []
    while len(lessons) < _LESSON_COUNT:
        one_pass: list[Lesson] = []
        for pins in workspaces:
            one_pass += _neighbours(pins, known, chance)
            for pin in pins:
                one_pass += _own_notes(pin, chance, vary=bool(lessons))
                one_pass += _derived_notes(pin, chance)
        chance.shuffle(one_pass)
        lessons += one_pass
    return lessons[:_LESSON_COUNT]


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
