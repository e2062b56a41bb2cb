"""The one object that the worker holds: both models and what was trained on top of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from memoryportal.judge import comparer, stored
from memoryportal.judge.deberta import Deberta
from memoryportal.judge.embedder import Embedder
from memoryportal.judge.filer import Filer
from memoryportal.judge.listener import Listener
from memoryportal.judge.pairs import PairModel
from memoryportal.judge.ranking import Vector
from memoryportal.judge.verdicts import (
    Filing,
    Finding,
    Hearing,
    Known,
    Relation,
    Remark,
    TopicProfile,
)


class Judge:
    def __init__(self, embedder: Embedder, deberta: Deberta) -> None:
        self.embedder = embedder
        self._pairs = PairModel(deberta, stored.read("pairs"))
        self._thresholds = comparer.Thresholds.from_tensors(stored.read("thresholds"))
        self._filer = Filer(embedder, deberta, stored.read("filing"))
        self._listener = Listener(deberta, stored.read("listening") | stored.read("certainty"))

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        """Raises `ModelUnavailable` when a model cannot be found, fetched or read."""
        return cls(Embedder.load(folder), Deberta.load(folder))

    def compare(
        self,
        note: Known,
        others: Sequence[Known],
        *,
        note_is_pinned: bool = False,
        thorough: bool = True,
        closeness: Vector | None = None,
    ) -> list[Finding]:
        """The others that the note contradicts or repeats, strongest first.

        `closeness` is `ranking.Index.bearing`, for others that were picked from a larger one.
        """
        if not thorough:
            reach = comparer.QUICK
        else:
            reach = comparer.FROM_A_PIN if note_is_pinned else comparer.THOROUGH
        readings = comparer.read_closest(
            self._pairs.logits,
            note,
            others,
            reach,
            note_is_pinned=note_is_pinned,
            closeness=closeness,
        )
        found = comparer.findings(readings, self._thresholds)
        claim_at = {reading.position: reading.claim for reading in readings}
        for number, finding in enumerate(found):
            if thorough and finding.relation in (Relation.CONFLICT, Relation.UNSURE):
                pin, new = comparer.pin_first(note, others[finding.position], note_is_pinned)
                claim = claim_at[finding.position]
                clash = comparer.find_clash(self._pairs.logits, pin, new, claim)
                found[number] = replace(finding, clash=clash)
        return found

    def file(self, note: Known, topics: Sequence[TopicProfile]) -> Filing:
        """Guess the note's topic, among the given ones, and its kind."""
        return self._filer.file(note, topics)

    def file_all(self, notes: Sequence[tuple[Known, Sequence[TopicProfile]]]) -> list[Filing]:
        """Like `file` for each, in less time."""
        return self._filer.file_all(notes)

    def default_topics_meant(self, name: str, description: str) -> list[str]:
        """The keys of the default topics that a topic of this name may be."""
        return self._filer.default_topics_meant(name, description)

    def listen(self, message: str) -> list[Remark]:
        """The lasting parts of what a person typed."""
        return self._listener.listen(message)

    def hear(self, message: str, before: str = "") -> Hearing:
        """What a message means for memory, after the one that the person typed before it."""
        return self._listener.hear(message, before)

    def revise(self, note: str, message: str) -> str:
        """What is left of a note after a message that takes something back or amends it."""
        return self._listener.revise(note, message)
