"""The larger pretrained model. Any range of its layers can run, with or without an adapter."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from memoryportal.judge import sources
from memoryportal.judge.checkpoint import Checkpoint
from memoryportal.judge.layers import Array, Norm, Packing, ReadWeight
from memoryportal.judge.runtime import Graph
from memoryportal.judge.tokenizer import Tokenizer

MAX_TOKENS = 512
FROZEN_LAYERS = range(6)
# The twelfth layer is left out: it has narrowed to the labels that the model was published with.
ADAPTED_LAYERS = range(6, 11)
# Our name for each dense layer, and those of the publisher that it sets side by side.
DENSE = {
    "attend": [f"attention.self.{part}_proj" for part in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "expand": ["intermediate.dense"],
    "reduce": ["output.dense"],
}
_NORMS = {"attention_norm": "attention.output.LayerNorm", "output_norm": "output.LayerNorm"}

Adapter: TypeAlias = Mapping[str, Array]
"""Low-rank updates to dense layers, named `LAYER.DENSE.down` and `LAYER.DENSE.up`."""
Offsets: TypeAlias = Sequence[tuple[int, int]]


class Deberta:
    def __init__(self, directory: Path) -> None:
        self.config = json.loads((directory / sources.CONFIG).read_text(encoding="utf-8"))
        self._tokenizer = Tokenizer(directory / sources.TOKENIZER, MAX_TOKENS)
        self.checkpoint = Checkpoint(directory / sources.WEIGHTS)
        read, epsilon = self.checkpoint.read, self.config["layer_norm_eps"]
        self._word_norm = Norm(read, "deberta.embeddings", epsilon)
        position_norm = Norm(read, "deberta.encoder", epsilon)
        self.positions = position_norm(read("deberta.encoder.rel_embeddings.weight"))
        self.layers = [
            Layer(read, number, self.config, self.positions)
            for number in range(ADAPTED_LAYERS.stop)
        ]

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        directory = sources.verified(sources.INFERENCE_MODEL, folder)
        with sources.reading(sources.INFERENCE_MODEL):
            return cls(directory)

    def tokenize(self, text: str, second: str | None = None) -> list[int]:
        return self._tokenizer.encode(text, second).ids

    def locate_tokens(self, text: str) -> tuple[list[int], Offsets]:
        """The tokens, and where each stands in the text. None of either if they do not all fit."""
        tokens = self._tokenizer.encode(text)
        return ([], []) if len(tokens.ids) == MAX_TOKENS else tokens

    def embed(self, texts: Sequence[Sequence[int]]) -> tuple[Array, Packing]:
        """The input of the first layer for tokenised texts."""
        ids = [token for text in texts for token in text]
        words = self.checkpoint.rows("deberta.embeddings.word_embeddings.weight", ids)
        return self._word_norm(words), Packing([len(text) for text in texts])

    def run(
        self, states: Array, packing: Packing, layers: range, adapter: Adapter | None = None
    ) -> Array:
        layout = layout_of(packing, self.config)
        for number in layers:
            states = self.layers[number](states, layout, adapter or {})
        return states


class Layer:
    def __init__(
        self, read: ReadWeight, number: int, config: Mapping[str, Any], positions: Array
    ) -> None:
        weights = layer_weights(read, number, config, positions)
        self._number, self._graph = number, Graph("deberta", weights)
        self._no_update = {}
        for name in DENSE:
            outputs, inputs = weights[f"{name}.weight"].shape
            self._no_update[f"{name}.down"] = np.zeros((inputs, 1), np.float32)
            self._no_update[f"{name}.up"] = np.zeros((1, outputs), np.float32)

    def __call__(self, states: Array, layout: Mapping[str, Array], adapter: Adapter) -> Array:
        update = {
            name: adapter.get(f"{self._number}.{name}", zeros)
            for name, zeros in self._no_update.items()
        }
        return self._graph({"states": states, **layout, **update})


def layer_weights(
    read: ReadWeight, number: int, config: Mapping[str, Any], positions: Array
) -> dict[str, Array]:
    prefix, weights = f"deberta.encoder.layer.{number}", {}
    for part in ("weight", "bias"):
        for name, theirs in DENSE.items():
            stacked = [read(f"{prefix}.{each}.{part}") for each in theirs]
            weights[f"{name}.{part}"] = np.concatenate(stacked)
        weights |= {f"{name}.{part}": read(f"{prefix}.{of}.{part}") for name, of in _NORMS.items()}
    # Relative positions are projected once, and not in every call.
    projected = positions @ weights["attend.weight"].T + weights["attend.bias"]
    by_head = projected.reshape(len(positions), 3, config["num_attention_heads"], -1)
    return weights | {"position_queries": by_head[:, 0], "position_keys": by_head[:, 1]}


def layout_of(packing: Packing, config: Mapping[str, Any]) -> dict[str, Array]:
    """What every layer needs to know of the texts' lengths."""
    buckets = _position_buckets(packing.width, config)
    return {
        "padded_rows": packing.padded_rows,
        "packed_rows": packing.packed_rows,
        "penalty": packing.penalty,
        "positions": np.arange(buckets.min(), buckets.max() + 1),
        "lookup": buckets - buckets.min(),
    }


def _position_buckets(tokens: int, config: Mapping[str, Any]) -> Array:
    """The row of the position table for each pair of tokens: exact nearby, logarithmic afar."""
    span: int = config["position_buckets"]
    exact = span // 2
    offsets = np.arange(tokens)[:, None] - np.arange(tokens)
    distances = np.abs(offsets)
    growth = math.log((config["max_position_embeddings"] - 1) / exact)
    far = np.ceil(np.log(distances.clip(exact) / exact) / growth * (exact - 1)).astype(int) + exact
    return np.asarray(np.where(distances <= exact, distances, far) * np.sign(offsets) + span)
