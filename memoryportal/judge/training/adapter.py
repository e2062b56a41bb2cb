"""Train the low-rank adapter and the head that together judge a pair of notes."""

import logging
import math
from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from memoryportal.judge.deberta import Deberta
from memoryportal.judge.pairs import ADAPTED_LAYERS, PairModel
from memoryportal.judge.training.compute import FrozenStates, batches, in_parallel
from memoryportal.judge.training.lessons import Lesson
from memoryportal.judge.training.regression import fit_standardised

log = logging.getLogger(__name__)

_RANK = 16
_LESSONS_A_STEP = 24
_LESSONS_FOR_FIRST_HEAD = 1500
_HEAD_STRENGTH = 0.003
_ADAPTER_RATE = 5e-4
_HEAD_RATE = 2e-4
_WARM_UP_SHARE = 0.05
_LABEL_SMOOTHING = 0.02
_STEPS_A_REPORT = 25


def train(deberta: Deberta, frozen: FrozenStates, lessons: Sequence[Lesson]) -> dict[str, Tensor]:
    adapter = _blank_adapter(deberta)
    # Starting from a fitted head keeps early gradients from undoing what the model knows.
    head = _first_head(deberta, frozen, lessons[:_LESSONS_FOR_FIRST_HEAD])
    groups = [
        {"params": list(adapter.values()), "lr": _ADAPTER_RATE},
        {"params": [head["head"], head["bias"]], "lr": _HEAD_RATE},
    ]
    parameters = [p.requires_grad_() for p in (*adapter.values(), head["head"], head["bias"])]
    steps = batches(lessons, _LESSONS_A_STEP)
    optimiser = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, partial(_rate_share, total=len(steps)))
    learn = partial(_gradients, PairModel(deberta, adapter | head), frozen, parameters)

    losses = []
    for number, step in enumerate(steps, 1):
        results = in_parallel(learn, batches(step))
        for position, parameter in enumerate(parameters):
            parameter.grad = torch.stack([gradients[position] for _, gradients in results]).sum(0)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        schedule.step()
        losses.append(sum(loss for loss, _ in results))
        if number % _STEPS_A_REPORT == 0:
            recent = sum(losses[-_STEPS_A_REPORT:]) / _STEPS_A_REPORT
            log.info("step %d of %d: loss %.3f", number, len(steps), recent)
    return {name: weight.half() for name, weight in adapter.items()} | head


def _gradients(
    model: PairModel, frozen: FrozenStates, parameters: list[Tensor], lessons: Sequence[Lesson]
) -> tuple[float, tuple[Tensor, ...]]:
    logits = model.finish(*frozen.of([lesson.pair for lesson in lessons]))
    labels = torch.tensor([lesson.label for lesson in lessons])
    total = functional.cross_entropy(
        logits, labels, reduction="sum", label_smoothing=_LABEL_SMOOTHING
    )
    loss = total / _LESSONS_A_STEP
    return loss.item(), torch.autograd.grad(loss, parameters)


def _blank_adapter(deberta: Deberta) -> dict[str, Tensor]:
    generator = torch.Generator().manual_seed(0)
    adapter = {}
    for number in ADAPTED_LAYERS:
        for name, dense in deberta.layers[number].dense.items():
            down = torch.randn(dense.inputs, _RANK, generator=generator) / math.sqrt(dense.inputs)
            adapter[f"{number}.{name}.down"] = down
            adapter[f"{number}.{name}.up"] = torch.zeros(_RANK, dense.outputs)
    return adapter


def _first_head(
    deberta: Deberta, frozen: FrozenStates, lessons: Sequence[Lesson]
) -> dict[str, Tensor]:
    def means(batch: Sequence[Lesson]) -> Tensor:
        states, packing = frozen.of([lesson.pair for lesson in batch])
        return packing.means(deberta.run(states, packing, ADAPTED_LAYERS))

    features = torch.cat(in_parallel(means, batches(lessons)))
    return fit_standardised(features, [lesson.label for lesson in lessons], _HEAD_STRENGTH)


def _rate_share(step: int, total: int) -> float:
    return min((step + 1) / (_WARM_UP_SHARE * total), (total - step) / total)
