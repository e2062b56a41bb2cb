"""What became of each question, and the scores."""

from __future__ import annotations

from typing import Any, NamedTuple

from memoryportal.client.evaluation.answers import Note, gives
from memoryportal.client.evaluation.model import UNKNOWN
from memoryportal.client.evaluation.questions import Question

SIDES = {"with_memory": "With memory", "without_memory": "Without memory"}
TITLES = {
    "held": "Memory held the answer",
    "with_memory": "Right with memory",
    "without_memory": "Right without memory",
    "admitted_with_memory": "Admitted not knowing, with memory",
    "admitted_without_memory": "Admitted not knowing, without",
}
SHOWN_CHARS = 100


class Result(NamedTuple):
    question: Question
    note: Note | None
    # By side. Empty when no model was asked.
    answers: dict[str, str]

    def is_right(self, side: str) -> bool:
        return gives(self.answers[side], self.question.expected or [UNKNOWN])

    def lines(self) -> list[str]:
        rows = {"Expected": " | ".join(self.question.expected) or f"{UNKNOWN}: nobody can tell"}
        if self.question.expected:
            rows["Note"] = f"#{self.note.id} {self.note.text}" if self.note else "none recalled"
        for side, answer in self.answers.items():
            rows[SIDES[side]] = f"{'right' if self.is_right(side) else 'wrong'}: {answer}"
        return [f"   {name:<16}{_shortened(value)}" for name, value in rows.items()]

    def as_json(self) -> dict[str, Any]:
        return {
            "question": self.question.text,
            "expected": self.question.expected,
            "note": self.note._asdict() if self.note else None,
            **{
                side: {"answer": answer, "right": self.is_right(side)}
                for side, answer in self.answers.items()
            },
        }


def scores(results: list[Result]) -> dict[str, dict[str, int]]:
    """Questions without an answer count apart, or a model that knows nothing would gain by them."""
    answerable = [result for result in results if result.question.expected]
    others = [result for result in results if not result.question.expected]
    outcomes = {"held": [result.note is not None for result in answerable]}
    for prefix, group in (("", answerable), ("admitted_", others)):
        for side in SIDES:
            outcomes[prefix + side] = [result.is_right(side) for result in group if result.answers]
    return {name: {"count": sum(each), "of": len(each)} for name, each in outcomes.items() if each}


def summary(results: list[Result]) -> list[str]:
    return [
        f"{TITLES[name]:<36}{score['count']} of {score['of']} ({score['count'] / score['of']:.0%})"
        for name, score in scores(results).items()
    ]


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= SHOWN_CHARS else line[: SHOWN_CHARS - 1] + "…"
