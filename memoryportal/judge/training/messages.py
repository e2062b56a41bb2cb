"""Example messages, with their lasting parts marked in place as `{{FLAGS|words}}`.

I is an instruction and F a fact; P is personal and S shared; ! states permanence; * is sensitive.
The letters of `TAGS` mark other words, also in the message `before`.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from memoryportal.judge import prose
from memoryportal.judge.tags import Score
from memoryportal.judge.training import corpus

TAGS = {
    "A": Score.SUBJECT,
    "R": Score.CHANGES_THE_LAST,
    "O": Score.CHANGES_A_NAMED,
    "H": Score.HUSHES,
    "N": Score.HUSHES_THE_NEXT,
    "G": Score.GONE,
    "W": Score.REPLACEMENT,
}
_MARK = re.compile(rf"\{{\{{([IF][PS]!?\*?|[{''.join(TAGS)}])\|(.+?)\}}\}}", re.S)
_PASSES = 3
# Plain examples are many and easy, so each sits out one pass.
_PLAIN_FOLDER = "messages"
# Neighbouring rows share a subject, so they are held out together.
_RUN = 20
_AFTER_ANOTHER_SHARE = 0.12
# Messages that stay what they are whatever stands before or after them.
_SELF_CONTAINED = ("approval", "question", "transient", "one_off")
# And those that do not colour the message after them.
_LEAD_TO_NOTHING = (*_SELF_CONTAINED, "one_job", "correction", "plain", "phrase")


class Mark(NamedTuple):
    start: int
    end: int
    flags: str


@dataclass(frozen=True)
class Example:
    lang: str
    why: str
    marked: str
    before: str = ""
    held_out: bool = False
    is_plain: bool = False

    @cached_property
    def text(self) -> str:
        """As the model reads it."""
        return _unmarked(self._both)

    @property
    def start(self) -> int:
        """Of the message in `text`."""
        return len(self.text) - len(_unmarked(prose.typed(self.marked)))

    @cached_property
    def all_marks(self) -> list[Mark]:
        marks, removed = [], 0
        for found in _MARK.finditer(self._both):
            start = found.start() - removed
            marks.append(Mark(start, start + len(found[2]), found[1]))
            removed += len(found[0]) - len(found[2])
        return marks

    @property
    def marks(self) -> list[Mark]:
        """Those of the lasting parts."""
        return [mark for mark in self.all_marks if mark.flags not in TAGS]

    def tagged(self, letter: str) -> Mark | None:
        return next((mark for mark in self.all_marks if mark.flags == letter), None)

    @property
    def _both(self) -> str:
        return prose.after(prose.typed(self.before), prose.typed(self.marked))


def examples() -> list[Example]:
    paths = [*corpus.EXAMPLES.glob(f"{_PLAIN_FOLDER}/*"), *corpus.EXAMPLES.glob("conversations/*")]
    return [
        Example(
            **row,
            held_out=corpus.fold_of(f"{path.stem} {number // _RUN}", folds=8) == 0,
            is_plain=path.parent.name == _PLAIN_FOLDER,
        )
        for path in sorted(paths)
        for number, row in enumerate(corpus.rows(path))
    ]


def course(examples: Sequence[Example]) -> list[Example]:
    """Passes over the examples, each with other variations, in teaching order."""
    chance = random.Random(0)
    lessons = []
    for number in range(_PASSES):
        by_language = defaultdict(list)
        for example in examples:
            if not (example.is_plain and corpus.fold_of(example.marked, _PASSES) == number):
                by_language[example.lang].append(example)
        one_pass = [lesson for same in by_language.values() for lesson in _varied(same, chance)]
        lessons += chance.sample(one_pass, len(one_pass))
    return lessons


def _varied(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    company = [e.marked for e in examples if e.why in _SELF_CONTAINED]
    openings = (e.marked.partition("\n")[0] for e in examples if e.why == "quoted")
    frames = [opening for opening in openings if opening.endswith((":", "："))]
    earlier = [_unmarked(e.marked) for e in examples if e.why in _LEAD_TO_NOTHING]
    rules = [e.text[m.start : m.end] for e in examples for m in e.marks if "I" in m.flags]
    for example in examples:
        dice = chance.random()
        if example.tagged("O") and rules:
            # An older rule is named after any message, and leaves every other rule standing.
            other = chance.choice(["", prose.as_sentence(chance.choice(rules))])
            unreplaced = re.sub(r"\{\{W\|(.+?)\}\}", r"\1", example.marked)
            yield replace(example, before=other, marked=unreplaced)
        if example.before:
            yield _typed_in_haste(example) if dice < 0.15 else example
        elif dice < 0.15:
            yield _typed_in_haste(example)
        elif dice > 1 - _AFTER_ANOTHER_SHARE and earlier:
            yield replace(example, before=chance.choice(earlier)[-240:])
        elif dice < 0.25 and company and example.why not in ("quoted", "task"):
            parts = chance.sample([example.marked, chance.choice(company)], 2)
            ended = parts[0].endswith((".", "!", "?", "。", "？"))
            yield replace(example, marked=(" " if ended else "\n").join(parts))
        else:
            yield example
        if example.marks and frames and chance.random() < 0.06:
            # The same words teach nothing when they are handed over to be worked on.
            layout = chance.choice(["{}\n{}", '{} "{}"', "{} {}", ""])
            words = _unmarked(example.marked)
            frame = chance.choice(frames)
            if layout:
                yield Example(example.lang, "quoted", layout.format(frame, words))
            else:
                yield Example(example.lang, "quoted", words, before=frame)


def _typed_in_haste(example: Example) -> Example:
    lower = example.marked.replace("İ", "i").lower().rstrip(".!?。")
    return replace(
        example, marked=re.sub(r"\{\{[a-z]{1,2}(?=[!*]*\|)", lambda f: f[0].upper(), lower)
    )


def _unmarked(text: str) -> str:
    return _MARK.sub(r"\2", text)
