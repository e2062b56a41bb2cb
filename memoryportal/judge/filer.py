"""Guess a note's topic and kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from memoryportal.judge.deberta import Deberta
from memoryportal.judge.embedder import Embedder
from memoryportal.judge.layers import Array, unit
from memoryportal.judge.verdicts import Filing, Known, TopicProfile

INBOX = "inbox"
TOPIC_KEYS = (
    "working-rules",
    "writing",
    "code",
    "environment",
    "product-decisions",
    "people",
    "customer-rules",
    INBOX,
)
KINDS = ("rule", "fact", "lesson", "decision", "constraint", "reference")

_POOLED_LAYERS = (4, 6, 8, 10)
# A topic's name and description count as much as this many of its notes.
_LABEL_WEIGHT = 2
_LABELS_REMEMBERED = 512
# For a topic that has no notes yet, and so is known by its name alone.
_LEAST_CLOSENESS_TO_A_NAME, _MARGIN_FOR_A_NAME = 0.1, 0.5
_MARGIN_FOR_NOWHERE = 0.25


@dataclass(frozen=True)
class Features:
    """A text as the two models see it."""

    layer_means: Array
    vector: Array

    @property
    def blocks(self) -> list[Array]:
        return [*self.layer_means, self.vector]

    @property
    def subject(self) -> Array:
        """The middle layers, which say most about what a text is about."""
        return np.asarray(self.layer_means[1:3].mean(0))


class Filer:
    def __init__(self, embedder: Embedder, deberta: Deberta, weights: Mapping[str, Array]) -> None:
        self._embedder = embedder
        self._deberta = deberta
        self._heads = Heads(weights)
        self._label_features = lru_cache(_LABELS_REMEMBERED)(self._read_label)

    def file(self, note: Known, topics: Sequence[TopicProfile]) -> Filing:
        return self.file_all([(note, topics)])[0]

    def file_all(self, notes: Sequence[tuple[Known, Sequence[TopicProfile]]]) -> list[Filing]:
        read = read_features(self._deberta, [note for note, _topics in notes])
        return [
            Filing(self._topic(features, topics), self._heads.kind(features))
            for features, (_note, topics) in zip(read, notes, strict=True)
        ]

    def default_topics_meant(self, name: str, description: str) -> list[str]:
        return self._heads.possible_topics(self._label_features(label_of(name, description)))

    def _topic(self, note: Features, topics: Sequence[TopicProfile]) -> int | None:
        pulls = {
            position: self._pull(note, topic)
            for position, topic in enumerate(topics)
            if not topic.default_keys
        }
        if pulls and max(pulls.values()) > 0:
            return max(pulls, key=pulls.__getitem__)
        # A note whose default topic was deleted stays in the Inbox: the runner-up would be wrong.
        key = self._heads.default_topic(note)
        return next((at for at, topic in enumerate(topics) if key in topic.default_keys), None)

    def _pull(self, note: Features, topic: TopicProfile) -> float:
        label = self._label_features(label_of(topic.name, topic.description))
        evidence = self._heads.evidence(note, label, topic.note_vectors)
        if len(topic.note_vectors):
            return self._heads.pull(evidence)
        # Fitting no default topic counts as evidence, and must not be all that there is.
        is_close = evidence[0] > _LEAST_CLOSENESS_TO_A_NAME
        return self._heads.pull(evidence) - _MARGIN_FOR_A_NAME if is_close else 0

    def _read_label(self, text: str) -> Features:
        return read_features(self._deberta, [Known(text, self._embedder.embed([text])[0])])[0]


class Heads:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights

    def kind(self, note: Features) -> str:
        return KINDS[int(self._scores("kind", np.concatenate(note.blocks)).argmax())]

    def default_topic(self, note: Features) -> str:
        return TOPIC_KEYS[int(self._scores("topic", np.concatenate(note.blocks)).argmax())]

    def possible_topics(self, label: Features) -> list[str]:
        """All but the default topics that this name clearly does not stand for."""
        *scores, nowhere = self._scores("topic", np.concatenate(label.blocks)).tolist()
        least = max(nowhere - _MARGIN_FOR_NOWHERE, 0)
        return [key for key, score in zip(TOPIC_KEYS, scores, strict=False) if score > least]

    def evidence(self, note: Features, label: Features, note_vectors: Array) -> Array:
        """What speaks for a team's own topic, and how well a default topic would serve instead."""
        centre = _LABEL_WEIGHT * label.vector + note_vectors.sum(0)
        whitening = self._weights["subject.whitening"]
        note_subject = (note.subject - self._weights["subject.note_centre"]) @ whitening
        label_subject = (label.subject - self._weights["subject.label_centre"]) @ whitening
        defaults = self._scores("topic", np.concatenate(note.blocks))
        return np.array(
            [
                unit(note.vector) @ unit(centre),
                unit(note_subject) @ unit(label_subject),
                defaults[: TOPIC_KEYS.index(INBOX)].max(),
                defaults[TOPIC_KEYS.index(INBOX)],
            ]
        )

    def pull(self, evidence: Array) -> float:
        """Above zero, the note belongs in the team's own topic."""
        return float(self._scores("own", evidence))

    def _scores(self, head: str, inputs: Array) -> Array:
        return np.asarray(inputs @ self._weights[f"{head}.matrix"] + self._weights[f"{head}.bias"])


def label_of(name: str, description: str) -> str:
    return f"{name}. {description}".strip()


def read_features(deberta: Deberta, notes: Sequence[Known]) -> list[Features]:
    states, packing = deberta.embed([deberta.tokenize(note.text) for note in notes])
    means = []
    for start, stop in zip((0, *_POOLED_LAYERS), _POOLED_LAYERS, strict=False):
        states = deberta.run(states, packing, range(start, stop))
        means.append(packing.means(states))
    return [
        Features(layer_means, note.vector)
        for layer_means, note in zip(np.stack(means, axis=1), notes, strict=True)
    ]
