"""The small pretrained model's forward pass.

It computes what transformers' BertModel does, without that library's import time and with dense
layers that can be laid out for one short query.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from memoryportal.judge import sources
from memoryportal.judge.layers import Norm, Packing, ReadWeight, has_bfloat16

# The last layer holds the meaning; the lower ones keep names and rare words that it blurs.
POOLED_LAYERS = (0, 9, 12)
_MAX_TOKENS = 256
_BATCH_SIZE = 16
_USUAL_QUERY_TOKENS = 16


class MiniLM:
    def __init__(self, directory: Path, *, for_queries: bool = False) -> None:
        config = json.loads((directory / sources.CONFIG).read_text(encoding="utf-8"))
        self._tokenizer = Tokenizer.from_file(str(directory / sources.TOKENIZER))
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.no_padding()
        with safe_open(directory / sources.WEIGHTS, "pt") as stored:
            read = stored.get_tensor
            self._words = read("embeddings.word_embeddings.weight")
            first_segment = read("embeddings.token_type_embeddings.weight")[0]
            self._places = read("embeddings.position_embeddings.weight") + first_segment
            self._norm = Norm(read, "embeddings", config["layer_norm_eps"])
            self._layers = [
                _Layer(read, f"encoder.layer.{number}", config, for_queries)
                for number in range(config["num_hidden_layers"])
            ]

    @classmethod
    def load(cls, folder: Path | None, *, download: bool = True, for_queries: bool = False) -> Self:
        directory = sources.verified(sources.EMBEDDING_MODEL, folder, download=download)
        with sources.reading(sources.EMBEDDING_MODEL):
            return cls(directory, for_queries=for_queries)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def features(self, texts: Sequence[str]) -> Tensor:
        """For each text, the unit mean of every pooled layer, side by side."""
        tokens = [self._tokenizer.encode(_quietened(text)).ids for text in texts]
        features = torch.empty(len(texts), len(POOLED_LAYERS) * self._words.shape[1])
        for start in range(0, len(texts), _BATCH_SIZE):
            features[start : start + _BATCH_SIZE] = self._pool(tokens[start : start + _BATCH_SIZE])
        return features

    @torch.no_grad()
    def _pool(self, texts: Sequence[Sequence[int]]) -> Tensor:
        packing = Packing([len(text) for text in texts])
        ids = [token for text in texts for token in text]
        places = [place for text in texts for place in range(len(text))]
        states = [self._norm(self._words[ids] + self._places[places])]
        for layer in self._layers:
            states.append(layer(states[-1], packing))
        means = [functional.normalize(packing.means(states[at])) for at in POOLED_LAYERS]
        return torch.cat(means, dim=1)


class _Layer:
    def __init__(
        self, read: ReadWeight, name: str, config: Mapping[str, Any], packed: bool
    ) -> None:
        def linear(*parts: str) -> _Linear:
            return _Linear(read, [f"{name}.{part}" for part in parts], packed)

        self._heads: int = config["num_attention_heads"]
        self._attend = linear(*(f"attention.self.{part}" for part in ("query", "key", "value")))
        self._mix = linear("attention.output.dense")
        self._expand, self._reduce = linear("intermediate.dense"), linear("output.dense")
        self._attention_norm = Norm(read, f"{name}.attention.output", config["layer_norm_eps"])
        self._output_norm = Norm(read, f"{name}.output", config["layer_norm_eps"])

    def __call__(self, states: Tensor, packing: Packing) -> Tensor:
        padded = packing.pad(self._attend(states)).view(*packing.mask.shape, 3, self._heads, -1)
        queries, keys, values = padded.permute(2, 0, 3, 1, 4)
        mask = packing.mask[:, None, None]
        attended = functional.scaled_dot_product_attention(queries, keys, values, mask)
        mixed = self._mix(packing.pack(attended.transpose(1, 2).flatten(2)))
        states = self._attention_norm(states + mixed)
        return self._output_norm(states + self._reduce(functional.gelu(self._expand(states))))


class _Linear:
    """A query's time goes into reading weights. Packed, they are read once and may be halved."""

    def __init__(self, read: ReadWeight, names: Sequence[str], packed: bool) -> None:
        self._weight = torch.cat([read(f"{name}.weight") for name in names])
        self._bias = torch.cat([read(f"{name}.bias") for name in names])
        if packed and torch.backends.mkldnn.is_available():
            weight = self._weight.bfloat16() if has_bfloat16() else self._weight
            self._weight = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_QUERY_TOKENS)

    def __call__(self, states: Tensor) -> Tensor:
        if not self._weight.is_mkldnn:
            return functional.linear(states, self._weight, self._bias)
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            states.to(self._weight.dtype), self._weight, None, "none", [], ""
        )
        return self._bias + product


def _quietened(text: str) -> str:
    # The model is cased and breaks words in capitals into meaningless pieces.
    return text.replace("İ", "i").lower() if text.isupper() else text
