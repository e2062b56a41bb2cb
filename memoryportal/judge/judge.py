"""The one object that the worker holds: both models and what was trained on top of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch

from memoryportal.judge.deberta import Deberta
from memoryportal.judge.embedder import Embedder
from memoryportal.judge.ranking import Index
from memoryportal.judge.verdicts import Filing, Finding, Known, Relation, TopicProfile


class Judge:
    def __init__(self, embedder: Embedder, deberta: Deberta) -> None:
        self.embedder = embedder
        self._deberta = deberta

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        return cls(Embedder.load(folder), Deberta.load(folder))

    def compare(
        self,
        note: Known,
        others: Sequence[Known],
        *,
        note_is_pinned: bool = False,
        thorough: bool = True,
    ) -> list[Finding]:
        """The others that the note contradicts or repeats, strongest first."""
        index = Index([other.text for other in others], [other.vector for other in others])
        findings = []
        for position in index.nearest(note.text, note.vector, 3 if thorough else 2):
            pair = (note.text, others[position].text)
            model = self._deberta
            states, packing = model.embed([model.tokenize(*pair), model.tokenize(*pair[::-1])])
            firsts = packing.firsts(model.run(states, packing, range(len(model.layers))))
            logits = model.classifier(torch.nn.functional.gelu(model.pooler(firsts)))
            same, _, opposed = logits.softmax(1).amin(0).tolist()
            if opposed > 0.95:
                findings.append(Finding(position, Relation.CONFLICT, opposed, sure=False))
            elif same > 0.8:
                findings.append(Finding(position, Relation.DUPLICATE, same, sure=False))
        return sorted(findings, key=lambda finding: -finding.probability)

    def file(self, note: Known, topics: Sequence[TopicProfile]) -> Filing:
        if not topics:
            return Filing(None, "fact")
        labels = self.embedder.embed([f"{topic.name}. {topic.description}" for topic in topics])
        return Filing(int(np.argmax(labels @ note.vector)), "fact")
