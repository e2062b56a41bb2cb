"""What goes before, between and after the models' layers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
ReadWeight: TypeAlias = Callable[[str], Array]


class Packing:
    """Converts between texts laid end to end and the padded rows that attention needs."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.lengths = list(lengths)
        self.width = max(lengths)
        self.mask = np.arange(self.width) < np.array(lengths)[:, None]
        self.padded_rows = self.mask.cumsum().reshape(self.mask.shape) - 1
        self.packed_rows = np.flatnonzero(self.mask)
        # Added to attention's scores, so that no token attends to padding.
        self.penalty = np.where(self.mask, 0, -1e9).astype(np.float32)[:, None, None]

    def pad(self, packed: Array) -> Array:
        return np.asarray(packed.take(self.padded_rows, axis=0))

    def pack(self, padded: Array) -> Array:
        return np.asarray(padded[self.mask])

    def split(self, packed: Array) -> list[Array]:
        return np.split(packed, np.cumsum(self.lengths[:-1], dtype=int))

    def means(self, packed: Array) -> Array:
        return np.stack([text.mean(0) for text in self.split(packed)])


class Norm:
    def __init__(self, read: ReadWeight, name: str, epsilon: float) -> None:
        self._weight = read(f"{name}.LayerNorm.weight")
        self._bias = read(f"{name}.LayerNorm.bias")
        self._epsilon = epsilon

    def __call__(self, states: Array) -> Array:
        spread = np.sqrt(states.var(-1, keepdims=True) + self._epsilon)
        normed: Array = (states - states.mean(-1, keepdims=True)) / spread
        return np.asarray(normed * self._weight + self._bias)


def apply_head(features: Any, weights: Mapping[str, Any]) -> Any:
    """On arrays, or in training on tensors."""
    return (features - weights["centre"]) / weights["spread"] @ weights["head"] + weights["bias"]


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12))


def softmax(scores: Array) -> Array:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)))


def log_sigmoid(scores: Array) -> Array:
    return np.asarray(-np.logaddexp(0, -scores))
