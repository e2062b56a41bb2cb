"""The larger model with its adapter: do two notes repeat, suit or contradict each other?"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import TypeAlias

import torch
from torch import Tensor

from memoryportal.judge.deberta import ADAPTED_LAYERS, FROZEN_LAYERS, Deberta
from memoryportal.judge.layers import Packing, apply_head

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
        return apply_head(packing.means(states), self._weights)
