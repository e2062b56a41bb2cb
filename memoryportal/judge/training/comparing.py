"""Train the adapter that judges a pair of notes."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from memoryportal.judge.comparer import Logits
from memoryportal.judge.deberta import Deberta
from memoryportal.judge.layers import Array, apply_head
from memoryportal.judge.pairs import Label, Pair
from memoryportal.judge.training import adapter
from memoryportal.judge.training.compute import FrozenStates, batches, in_parallel
from memoryportal.judge.training.deberta import AdaptedLayers, tensors
from memoryportal.judge.training.lessons import Lesson
from memoryportal.judge.training.regression import fit_standardised

_LESSONS_FOR_FIRST_HEAD = 1500
_HEAD_STRENGTH = 0.003
_LABEL_SMOOTHING = 0.02


def train(
    deberta: Deberta,
    frozen: FrozenStates,
    lessons: Sequence[Lesson],
    start: dict[str, Tensor] | None = None,
) -> dict[str, Tensor]:
    layers = AdaptedLayers(deberta).speed_up()

    def features(batch: Sequence[Lesson], weights: Mapping[str, Tensor] | None = None) -> Tensor:
        return _means(layers, frozen, [lesson.pair for lesson in batch], weights or {})

    def summed_loss(weights: Mapping[str, Tensor], batch: Sequence[Lesson]) -> Tensor:
        logs = apply_head(features(batch, weights), weights).log_softmax(-1)
        right = torch.tensor([[label in lesson.labels for label in Label] for lesson in batch])
        losses = -logs.masked_fill(~right, -torch.inf).logsumexp(-1)
        loss: Tensor = torch.lerp(losses, -logs.mean(-1), _LABEL_SMOOTHING).sum()
        return loss

    if not start:
        first = lessons[:_LESSONS_FOR_FIRST_HEAD]
        first_features = torch.cat(in_parallel(features, batches(first)))
        start = fit_standardised(first_features, [lesson.label for lesson in first], _HEAD_STRENGTH)
    return adapter.train(layers, start, lessons, summed_loss, rate=7e-4, size=Lesson.size)


def reader(deberta: Deberta, frozen: FrozenStates, weights: Mapping[str, Array]) -> Logits:
    """Like `PairModel.logits`, at the speed and precision of training."""
    layers, trained = AdaptedLayers(deberta).speed_up(), tensors(weights)
    return lambda pairs: apply_head(_means(layers, frozen, pairs, trained), trained).numpy()


def _means(
    layers: AdaptedLayers,
    frozen: FrozenStates,
    pairs: Sequence[Pair],
    weights: Mapping[str, Tensor],
) -> Tensor:
    states, packing = frozen.of(pairs)
    texts = torch.split(layers(states, packing, weights), packing.lengths)
    return torch.stack([text.mean(0) for text in texts])
