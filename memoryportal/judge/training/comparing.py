"""Train the adapter that judges a pair of notes."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from memoryportal.judge.deberta import Deberta
from memoryportal.judge.layers import apply_head
from memoryportal.judge.training import adapter
from memoryportal.judge.training.compute import FrozenStates, batches, in_parallel
from memoryportal.judge.training.deberta import AdaptedLayers
from memoryportal.judge.training.lessons import Lesson
from memoryportal.judge.training.regression import fit_standardised

_LESSONS_FOR_FIRST_HEAD = 1500
_HEAD_STRENGTH = 0.003
_LABEL_SMOOTHING = 0.02


def train(deberta: Deberta, frozen: FrozenStates, lessons: Sequence[Lesson]) -> dict[str, Tensor]:
    layers = AdaptedLayers(deberta)

    def means(batch: Sequence[Lesson], weights: Mapping[str, Tensor] | None = None) -> Tensor:
        states, packing = frozen.of([lesson.pair for lesson in batch])
        texts = torch.split(layers(states, packing, weights or {}), packing.lengths)
        return torch.stack([text.mean(0) for text in texts])

    def summed_loss(weights: Mapping[str, Tensor], batch: Sequence[Lesson]) -> Tensor:
        logits = apply_head(means(batch, weights), weights)
        labels = torch.tensor([lesson.label for lesson in batch])
        return functional.cross_entropy(
            logits, labels, reduction="sum", label_smoothing=_LABEL_SMOOTHING
        )

    first = lessons[:_LESSONS_FOR_FIRST_HEAD]
    features = torch.cat(in_parallel(means, batches(first)))
    head = fit_standardised(features, [lesson.label for lesson in first], _HEAD_STRENGTH)
    return adapter.train(layers, head, lessons, summed_loss, rate=5e-4)
