"""Train a low-rank adapter together with the linear head on top of it."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import torch
from torch import Tensor

from memoryportal.judge.training.compute import batches, in_parallel
from memoryportal.judge.training.deberta import AdaptedLayers

log = logging.getLogger(__name__)
Lesson = TypeVar("Lesson")

_RANK = 16
_LESSONS_A_STEP = 32
# Lessons of like size go together, so that little is padding.
_LESSONS_A_PART = 8
_HEAD_RATE = 2e-4
_WARM_UP_SHARE = 0.05
_STEPS_A_REPORT = 25


def train(
    layers: AdaptedLayers,
    head: dict[str, Tensor],
    lessons: Sequence[Lesson],
    summed_loss: Callable[[Mapping[str, Tensor], Sequence[Lesson]], Tensor],
    *,
    rate: float,
    size: Callable[[Lesson], int],
) -> dict[str, Tensor]:
    """`head` is fitted already, which keeps early gradients from undoing what the model knows.

    If it comes with an adapter, training goes on from that one.
    """
    adapter = {name: head.get(name, new).float() for name, new in _blank_adapter(layers).items()}
    head = {name: weight for name, weight in head.items() if name not in adapter}
    groups = [
        {"params": list(adapter.values()), "lr": rate},
        {"params": [head["head"], head["bias"]], "lr": _HEAD_RATE},
    ]
    parameters = [p.requires_grad_() for p in (*adapter.values(), head["head"], head["bias"])]
    steps = batches(lessons, _LESSONS_A_STEP)
    optimiser = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, partial(_rate_share, total=len(steps)))

    def learn(batch: Sequence[Lesson]) -> tuple[float, tuple[Tensor, ...]]:
        loss = summed_loss(adapter | head, batch) / _LESSONS_A_STEP
        return loss.item(), torch.autograd.grad(loss, parameters)

    losses = []
    for number, step in enumerate(steps, 1):
        results = in_parallel(learn, batches(sorted(step, key=size)[::-1], _LESSONS_A_PART))
        for position, parameter in enumerate(parameters):
            parameter.grad = torch.stack([gradients[position] for _, gradients in results]).sum(0)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        schedule.step()
        losses.append(sum(loss for loss, _ in results))
        if number % _STEPS_A_REPORT == 0:
            recent = sum(losses[-_STEPS_A_REPORT:]) / _STEPS_A_REPORT
            log.info("step %d of %d: loss %.3f", number, len(steps), recent)
    trained = {name: weight.half() for name, weight in adapter.items()} | head
    return {name: weight.detach() for name, weight in trained.items()}


def _blank_adapter(layers: AdaptedLayers) -> dict[str, Tensor]:
    generator = torch.Generator().manual_seed(0)
    adapter: dict[str, Tensor] = {}
    for name, dense in layers.dense.items():
        down = torch.randn(dense.inputs, _RANK, generator=generator) / math.sqrt(dense.inputs)
        adapter |= {f"{name}.down": down, f"{name}.up": torch.zeros(_RANK, dense.outputs)}
    return adapter


def _rate_share(step: int, total: int) -> float:
    return min((step + 1) / (_WARM_UP_SHARE * total), (total - step) / total)
