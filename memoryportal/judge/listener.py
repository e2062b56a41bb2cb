"""The larger model with a second adapter: which words of a message are worth keeping?

It reads the message whole, since only context tells a rule from the same words in a text to be
translated, and scores each token.
"""

import math
from collections.abc import Iterator, Mapping
from enum import IntEnum

import numpy as np

from memoryportal.judge import prose
from memoryportal.judge.deberta import ADAPTED_LAYERS, FROZEN_LAYERS, Deberta, Offsets
from memoryportal.judge.layers import Array, Packing, apply_head, log_sigmoid, softmax
from memoryportal.judge.verdicts import Remark

SURE_OF_SHARED = 0.98
# Dropping a harmless fact costs less than keeping a sensitive one.
SUSPECT_OF_SENSITIVE = 0.03


class Score(IntEnum):
    """The head's outputs. The first three exclude each other."""

    NOTHING = 0
    INSTRUCTION = 1
    FACT = 2
    STARTS = 3
    ENDS = 4
    SHARED = 5
    PERMANENT = 6
    SENSITIVE = 7
    TO_REMEMBER = 8


class Listener:
    def __init__(self, deberta: Deberta, weights: Mapping[str, Array]) -> None:
        self._deberta = deberta
        self._weights = weights

    def listen(self, message: str) -> list[Remark]:
        text = prose.typed(message)
        tokens, offsets = self._deberta.locate_tokens(text)
        if not text or not offsets:
            return []
        states, packing = self._deberta.embed([tokens])
        scores = self.finish(self._deberta.run(states, packing, FROZEN_LAYERS), packing)
        least = float(self._weights["least_certainty"])
        return [remark for remark in remarks(text, offsets, scores) if remark.certainty >= least]

    def finish(self, frozen_states: Array, packing: Packing) -> Array:
        """A row for each token, a column for each `Score`."""
        states = self._deberta.run(frozen_states, packing, ADAPTED_LAYERS, self._weights)
        scores: Array = apply_head(states, self._weights)
        return scores


def remarks(text: str, offsets: Offsets, scores: Array) -> Iterator[Remark]:
    """Every stretch that is more likely lasting than not."""
    classes, marks = softmax(scores[:, : Score.STARTS]), np.exp(log_sigmoid(scores))
    for first, last in _best_stretches(text, offsets, scores):
        start, end = offsets[first][0], offsets[last][1]
        mean_class, mean = classes[first : last + 1].mean(0), marks[first : last + 1].mean(0)
        opens, closes = prose.sentence_around(text, start, end)
        beside = [
            at
            for at, (left, right) in enumerate(offsets)
            if opens < right and left < closes and not first <= at <= last
        ]
        # A quote may be shown to the team, so it holds nothing else that the person said of note.
        telling = np.maximum(1 - classes[beside, Score.NOTHING], marks[beside, Score.SENSITIVE])
        if (telling > 0.5).any():
            opens, closes = start, end
        sensitive = bool(mean[Score.SENSITIVE] > SUSPECT_OF_SENSITIVE)
        yield Remark(
            words=prose.restored(text[start:end]),
            quote=prose.restored(text[opens:closes]),
            certainty=1 - float(mean_class[Score.NOTHING]),
            is_instruction=bool(mean_class[Score.INSTRUCTION] > mean_class[Score.FACT]),
            shared=bool(mean[Score.SHARED] > SURE_OF_SHARED) and not sensitive,
            permanent=bool(mean[Score.PERMANENT] > 0.5),
            sensitive=sensitive,
            to_remember=bool(mean[Score.TO_REMEMBER] > 0.5),
        )


def _best_stretches(text: str, offsets: Offsets, scores: Array) -> list[tuple[int, int]]:
    """The first and last token of each, by Viterbi. None begins or ends within a word."""
    either = np.logaddexp(scores[:, Score.INSTRUCTION], scores[:, Score.FACT])
    lasting = either - scores[:, Score.NOTHING]
    starts, ends = log_sigmoid(scores[:, [Score.STARTS, Score.ENDS]]).T.tolist()
    done: tuple[float, list[tuple[int, int]]] = (0.0, [])
    open_score, first, before = -math.inf, 0, done[1]
    for at, (left, right) in enumerate(offsets):
        if left == right:  # the model's own first and last token
            continue
        if prose.is_word_edge(text, left) and done[0] + starts[at] > open_score:
            open_score, first, before = done[0] + starts[at], at, done[1]
        open_score += float(lasting[at])
        if prose.is_word_edge(text, right) and open_score + ends[at] > done[0]:
            done = (open_score + ends[at], [*before, (first, at)])
    return done[1]
