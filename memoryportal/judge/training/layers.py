"""The frozen dense layer that training's gradients pass through."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from memoryportal.judge.layers import ReadWeight


class Dense(nn.Module):
    """The named linear layers side by side.

    It multiplies with oneDNN where torch has it, which on AMD processors is about 1.6 times as
    fast as torch's default.
    """

    def __init__(self, read: ReadWeight, *names: str) -> None:
        super().__init__()
        weight = torch.cat([torch.as_tensor(read(f"{name}.weight")) for name in names])
        self.outputs, self.inputs = weight.shape
        self.weight = _for_speed(weight)
        self._bias = torch.cat([torch.as_tensor(read(f"{name}.bias")) for name in names])

    def forward(self, states: Tensor) -> Tensor:
        product: Tensor = _FrozenProduct.apply(states, self)  # type: ignore[no-untyped-call]
        return product.add_(self._bias)

    def halve_precision(self) -> None:
        self.weight = _for_speed(self.weight.to_dense().bfloat16())

    @cached_property
    def transposed(self) -> Tensor:
        return _for_speed(self.weight.to_dense().T.contiguous())


class _FrozenProduct(torch.autograd.Function):
    """Passes gradients through a oneDNN weight, which autograd cannot do by itself."""

    @staticmethod
    def forward(context: Any, states: Tensor, dense: Dense) -> Tensor:
        context.dense = dense
        return _multiply(states, dense.weight)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _multiply(gradients[0], context.dense.transposed), None


def has_bfloat16() -> bool:
    """Whether the processor multiplies in it, which takes about half the time."""
    return bool(torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported())


def _for_speed(weight: Tensor) -> Tensor:
    has_onednn: bool = torch.backends.mkldnn.is_available()
    return weight.to_mkldnn() if has_onednn else weight


def _multiply(states: Tensor, weight: Tensor) -> Tensor:
    if weight.is_mkldnn:
        return functional.linear(states.to(weight.dtype).to_mkldnn(), weight).to_dense().float()
    return functional.linear(states, weight)
