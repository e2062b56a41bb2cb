"""Train the adapter that judges a pair of notes."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from memoryportal.judge.deberta import ADAPTED_LAYERS, Deberta
from memoryportal.judge.pairs import PairModel
from memoryportal.judge.training import adapter
from memoryportal.judge.training.compute import FrozenStates, batches, in_parallel
from memoryportal.judge.training.lessons import Lesson
from memoryportal.judge.training.regression import fit_standardised

_LESSONS_FOR_FIRST_HEAD = 1500
_HEAD_STRENGTH = 0.003
_LABEL_SMOOTHING = 0.02


def train(deberta: Deberta, frozen: FrozenStates, lessons: Sequence[Lesson]) -> dict[str, Tensor]:
    def means(batch: Sequence[Lesson]) -> Tensor:
        states, packing = frozen.of([lesson.pair for lesson in batch])
        return packing.means(deberta.run(states, packing, ADAPTED_LAYERS))

    def summed_loss(weights: Mapping[str, Tensor], batch: Sequence[Lesson]) -> Tensor:
        logits = PairModel(deberta, weights).finish(*frozen.of([lesson.pair for lesson in batch]))
        labels = torch.tensor([lesson.label for lesson in batch])
        return functional.cross_entropy(
            logits, labels, reduction="sum", label_smoothing=_LABEL_SMOOTHING
        )

    first = lessons[:_LESSONS_FOR_FIRST_HEAD]
    features = torch.cat(in_parallel(means, batches(first)))
    head = fit_standardised(features, [lesson.label for lesson in first], _HEAD_STRENGTH)
    return adapter.train(deberta, head, lessons, summed_loss, rate=5e-4)
