"""Example messages, with their lasting parts marked in place as `{{FLAGS|words}}`.

I is an instruction and F a fact; P is personal and S shared; ! states permanence; * is sensitive.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from memoryportal.judge import prose
from memoryportal.judge.training import corpus

_MARK = re.compile(r"\{\{([IF][PS]!?\*?)\|(.+?)\}\}", re.S)
_PASSES = 3
# Messages that stay what they are whatever stands before or after them.
_SELF_CONTAINED = ("approval", "question", "transient", "one_off")


class Mark(NamedTuple):
    start: int
    end: int
    flags: str


@dataclass(frozen=True)
class Example:
    lang: str
    why: str
    marked: str

    @property
    def held_out(self) -> bool:
        return corpus.fold_of(self.marked, folds=8) == 0

    @cached_property
    def text(self) -> str:
        """As the model reads it."""
        return _MARK.sub(r"\2", prose.typed(self.marked))

    @cached_property
    def marks(self) -> list[Mark]:
        marks, removed = [], 0
        for found in _MARK.finditer(prose.typed(self.marked)):
            start = found.start() - removed
            marks.append(Mark(start, start + len(found[2]), found[1]))
            removed += len(found[0]) - len(found[2])
        return marks


def examples() -> list[Example]:
    paths = sorted(corpus.EXAMPLES.glob("messages/*.jsonl"))
    return [Example(**row) for path in paths for row in corpus.rows(path)]


def course(examples: Sequence[Example]) -> list[Example]:
    """Passes over the examples, each with other variations, in teaching order."""
    chance = random.Random(0)
    by_language = defaultdict(list)
    for example in examples:
        by_language[example.lang].append(example)
    lessons = []
    for _ in range(_PASSES):
        one_pass = [lesson for same in by_language.values() for lesson in _varied(same, chance)]
        lessons += chance.sample(one_pass, len(one_pass))
    return lessons


def _varied(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    company = [e.marked for e in examples if e.why in _SELF_CONTAINED]
    openings = (e.marked.partition("\n")[0] for e in examples if e.why == "quoted")
    frames = [opening for opening in openings if opening.endswith((":", "："))]
    for example in examples:
        dice = chance.random()
        if dice < 0.15:
            yield _typed_in_haste(example)
        elif dice < 0.25 and company and example.why not in ("quoted", "task"):
            parts = chance.sample([example.marked, chance.choice(company)], 2)
            ended = parts[0].endswith((".", "!", "?", "。", "？"))
            yield replace(example, marked=(" " if ended else "\n").join(parts))
        else:
            yield example
        if example.marks and frames and chance.random() < 0.06:
            # The same words teach nothing when they are handed over to be worked on.
            layout = chance.choice(["{}\n{}", '{} "{}"', "{} {}"])
            words = _MARK.sub(r"\2", example.marked)
            yield Example(example.lang, "quoted", layout.format(chance.choice(frames), words))


def _typed_in_haste(example: Example) -> Example:
    lower = example.marked.replace("İ", "i").lower().rstrip(".!?。")
    return replace(example, marked=re.sub(r"\{\{[if][ps]", lambda flags: flags[0].upper(), lower))
