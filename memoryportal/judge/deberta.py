"""DeBERTa's forward pass, arranged for short texts on a CPU.

It computes what transformers' DebertaV2Model does. It differs in that padding skips the dense
layers, relative positions are projected once instead of in every call, and any range of layers
can run alone, with or without an adapter.
"""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from memoryportal.judge import sources
from memoryportal.judge.layers import Dense, Norm, Packing, ReadWeight

MAX_TOKENS = 512
FROZEN_LAYERS = range(6)
# The twelfth layer is left out: it has narrowed to the labels that the model was published with.
ADAPTED_LAYERS = range(6, 11)

Adapter: TypeAlias = Mapping[str, Tensor]
"""Low-rank updates to dense layers, named `LAYER.DENSE.down` and `LAYER.DENSE.up`."""
Offsets: TypeAlias = Sequence[tuple[int, int]]


class Deberta:
    def __init__(self, directory: Path) -> None:
        config = json.loads((directory / sources.CONFIG).read_text(encoding="utf-8"))
        self._tokenizer = Tokenizer.from_file(str(directory / sources.TOKENIZER))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.no_padding()
        with safe_open(directory / sources.WEIGHTS, "pt") as stored:

            def read(name: str) -> Tensor:
                weight: Tensor = stored.get_tensor(name)
                return weight.float()

            # Two thirds of the file. It stays mapped, so only the rows in use take memory.
            self._words = stored.get_tensor("deberta.embeddings.word_embeddings.weight")
            self._word_norm = Norm(read, "deberta.embeddings", config["layer_norm_eps"])
            position_norm = Norm(read, "deberta.encoder", config["layer_norm_eps"])
            positions = position_norm(read("deberta.encoder.rel_embeddings.weight"))
            self.layers = [
                Layer(read, number, config, positions)
                for number in range(config["num_hidden_layers"])
            ]
        self._buckets = _position_buckets(config)

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        directory = sources.verified(sources.INFERENCE_MODEL, folder)
        with sources.reading(sources.INFERENCE_MODEL):
            return cls(directory)

    def tokenize(self, text: str, second: str | None = None) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, second).ids
        return ids

    def locate_tokens(self, text: str) -> tuple[list[int], Offsets]:
        """The tokens, and where each stands in the text. None of either if they do not all fit."""
        encoding = self._tokenizer.encode(text)
        return ([], []) if len(encoding.ids) == MAX_TOKENS else (encoding.ids, encoding.offsets)

    def embed(self, texts: Sequence[Sequence[int]]) -> tuple[Tensor, Packing]:
        """The input of the first layer for tokenised texts."""
        ids = torch.tensor([token for text in texts for token in text])
        return self._word_norm(self._words[ids].float()), Packing([len(text) for text in texts])

    def run(
        self, states: Tensor, packing: Packing, layers: range, adapter: Adapter | None = None
    ) -> Tensor:
        buckets = self._buckets[: packing.width, : packing.width]
        for number in layers:
            states = self.layers[number](states, packing, buckets, adapter or {})
        return states


class Layer:
    def __init__(
        self, read: ReadWeight, number: int, config: Mapping[str, Any], positions: Tensor
    ) -> None:
        name = f"deberta.encoder.layer.{number}"
        projections = (f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        self._number = number
        self._heads: int = config["num_attention_heads"]
        self.dense = {
            "attend": Dense(read, *projections),
            "mix": Dense(read, f"{name}.attention.output.dense"),
            "expand": Dense(read, f"{name}.intermediate.dense"),
            "reduce": Dense(read, f"{name}.output.dense"),
        }
        self._attention_norm = Norm(read, f"{name}.attention.output", config["layer_norm_eps"])
        self._output_norm = Norm(read, f"{name}.output", config["layer_norm_eps"])
        projected = self.dense["attend"](positions).view(len(positions), 3, self._heads, -1)
        self._position_queries, self._position_keys = projected.permute(1, 2, 3, 0)[:2].contiguous()

    def __call__(
        self, states: Tensor, packing: Packing, buckets: Tensor, adapter: Adapter
    ) -> Tensor:
        attended = self._attend(self._project("attend", states, adapter), packing, buckets)
        states = self._attention_norm(states + self._project("mix", attended, adapter))
        expanded = functional.gelu(self._project("expand", states, adapter))
        return self._output_norm(states + self._project("reduce", expanded, adapter))

    def _project(self, dense: str, states: Tensor, adapter: Adapter) -> Tensor:
        projected = self.dense[dense](states)
        name = f"{self._number}.{dense}"
        if f"{name}.down" not in adapter:
            return projected
        return projected.addmm_(states @ adapter[f"{name}.down"], adapter[f"{name}.up"])

    def _attend(self, projected: Tensor, packing: Packing, buckets: Tensor) -> Tensor:
        padded = packing.pad(projected).view(*packing.mask.shape, 3, self._heads, -1)
        queries, keys, values = padded.permute(2, 0, 3, 1, 4).contiguous()
        used = slice(int(buckets.min()), int(buckets.max()) + 1)
        lookup = (buckets - used.start).expand(*queries.shape[:2], -1, -1)
        scores = (
            queries @ keys.mT
            + _by_position(queries, self._position_keys[..., used]).gather(-1, lookup)
            + _by_position(keys, self._position_queries[..., used]).gather(-1, lookup.mT).mT
        ) / math.sqrt(3 * queries.shape[-1])
        weights = scores.masked_fill(~packing.mask[:, None, None], -math.inf).softmax(-1)
        return packing.pack((weights @ values).transpose(1, 2).flatten(2))


def _by_position(content: Tensor, positions: Tensor) -> Tensor:
    return torch.einsum("bhtd,hdp->bhtp", content, positions)


def _position_buckets(config: Mapping[str, Any]) -> Tensor:
    """The row of the position table for each pair of tokens: exact nearby, logarithmic afar."""
    span: int = config["position_buckets"]
    exact = span // 2
    offsets = torch.arange(MAX_TOKENS)[:, None] - torch.arange(MAX_TOKENS)
    distances = offsets.abs()
    growth = math.log((config["max_position_embeddings"] - 1) / exact)
    far = (torch.log(distances.clamp(min=exact) / exact) / growth * (exact - 1)).ceil() + exact
    return torch.where(distances <= exact, distances, far.long()) * offsets.sign() + span
