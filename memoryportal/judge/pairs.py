"""The larger model with its adapter: do two notes repeat, suit or contradict each other?"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TypeAlias

import torch
from torch import Tensor

from memoryportal.judge.deberta import Deberta
from memoryportal.judge.layers import Packing

FROZEN_LAYERS = range(6)
# The twelfth layer is left out: it has narrowed to the labels that the model was published with.
ADAPTED_LAYERS = range(6, 11)

Pair: TypeAlias = tuple[str, str]


class Label(IntEnum):
    DUPLICATE = 0
    COMPATIBLE = 1
    CONFLICT = 2


class PairModel:
    def __init__(self, deberta: Deberta, weights: Mapping[str, Tensor]) -> None:
        self._deberta = deberta
        self._weights = weights

    @torch.no_grad()
    def logits(self, pairs: Sequence[Pair]) -> Tensor:
        """A row for each pair, a column for each `Label`."""
        states, packing = self._deberta.embed([self._deberta.tokenize(*pair) for pair in pairs])
        return self.finish(self._deberta.run(states, packing, FROZEN_LAYERS), packing)

    def finish(self, frozen_states: Tensor, packing: Packing) -> Tensor:
        states = self._deberta.run(frozen_states, packing, ADAPTED_LAYERS, self._weights)
        features = (packing.means(states) - self._weights["centre"]) / self._weights["spread"]
        return features @ self._weights["head"] + self._weights["bias"]
