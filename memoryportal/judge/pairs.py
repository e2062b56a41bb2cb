"""The larger model with its adapter: do two notes repeat, suit or contradict each other?"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TypeAlias

from memoryportal.judge.deberta import ADAPTED_LAYERS, FROZEN_LAYERS, Deberta
from memoryportal.judge.layers import Array, Packing, apply_head

Pair: TypeAlias = tuple[str, str]


class Label(IntEnum):
    DUPLICATE = 0
    COMPATIBLE = 1
    CONFLICT = 2


class PairModel:
    def __init__(self, deberta: Deberta, weights: Mapping[str, Array]) -> None:
        self._deberta = deberta
        self._weights = weights

    def logits(self, pairs: Sequence[Pair]) -> Array:
        """A row for each pair, a column for each `Label`."""
        states, packing = self._deberta.embed([self._deberta.tokenize(*pair) for pair in pairs])
        return self.finish(self._deberta.run(states, packing, FROZEN_LAYERS), packing)

    def finish(self, frozen_states: Array, packing: Packing) -> Array:
        states = self._deberta.run(frozen_states, packing, ADAPTED_LAYERS, self._weights)
        logits: Array = apply_head(packing.means(states), self._weights)
        return logits
