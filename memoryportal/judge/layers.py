"""Frozen building blocks of the larger model."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import torch
from torch import Tensor
from torch.nn import functional

ReadWeight: TypeAlias = Callable[[str], Tensor]


class Packing:
    """Converts between texts laid end to end and the padded rows that attention needs."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.lengths = list(lengths)
        self.width = max(lengths)
        self.mask = torch.arange(self.width) < torch.tensor(lengths)[:, None]
        self._padded_rows = self.mask.flatten().cumsum(0) - 1
        self._packed_rows = self.mask.flatten().nonzero()[:, 0]

    def pad(self, packed: Tensor) -> Tensor:
        return packed.index_select(0, self._padded_rows).view(*self.mask.shape, -1)

    def pack(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._packed_rows)

    def split(self, packed: Tensor) -> tuple[Tensor, ...]:
        return torch.split(packed, self.lengths)

    def means(self, packed: Tensor) -> Tensor:
        return torch.stack([text.mean(0) for text in self.split(packed)])


class Norm:
    def __init__(self, read: ReadWeight, name: str, epsilon: float) -> None:
        self._weight = read(f"{name}.LayerNorm.weight")
        self._bias = read(f"{name}.LayerNorm.bias")
        self._epsilon = epsilon

    def __call__(self, states: Tensor) -> Tensor:
        shape = self._weight.shape
        return functional.layer_norm(states, shape, self._weight, self._bias, self._epsilon)


class Dense:
    """The named linear layers side by side.

    It multiplies with oneDNN where torch has it, which on AMD processors is about 1.6 times as
    fast as torch's default.
    """

    def __init__(self, read: ReadWeight, *names: str) -> None:
        weight = torch.cat([read(f"{name}.weight") for name in names])
        self.outputs, self.inputs = weight.shape
        self.weight = _for_speed(weight)
        self._bias = torch.cat([read(f"{name}.bias") for name in names])

    def __call__(self, states: Tensor) -> Tensor:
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


def apply_head(features: Tensor, weights: Mapping[str, Tensor]) -> Tensor:
    return (features - weights["centre"]) / weights["spread"] @ weights["head"] + weights["bias"]


def _for_speed(weight: Tensor) -> Tensor:
    has_onednn: bool = torch.backends.mkldnn.is_available()
    return weight.to_mkldnn() if has_onednn else weight


def _multiply(states: Tensor, weight: Tensor) -> Tensor:
    if weight.is_mkldnn:
        return functional.linear(states.to(weight.dtype).to_mkldnn(), weight).to_dense().float()
    return functional.linear(states, weight)
