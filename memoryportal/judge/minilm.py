"""The small pretrained model."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from memoryportal.judge import sources
from memoryportal.judge.checkpoint import Checkpoint
from memoryportal.judge.layers import Array, Norm, Packing, unit
from memoryportal.judge.runtime import Graph
from memoryportal.judge.tokenizer import Tokenizer

# The last layer holds the meaning; the lower ones keep names and rare words that it blurs.
POOLED_LAYERS = (0, 9, 12)
_MAX_TOKENS = 256
_BATCH_SIZE = 8
# With a full eight bits, sums overflow on processors that have AVX2 and no VNNI.
_LARGEST_WEIGHT = 63


class MiniLM:
    def __init__(self, directory: Path, *, for_queries: bool = False) -> None:
        """`for_queries` computes in whole numbers, since someone waits and nothing is stored."""
        config = json.loads((directory / sources.CONFIG).read_text(encoding="utf-8"))
        self._tokenizer = Tokenizer(directory / sources.TOKENIZER, _MAX_TOKENS)
        self._checkpoint = Checkpoint(directory / sources.WEIGHTS)
        read = self._checkpoint.read
        first_segment = read("embeddings.token_type_embeddings.weight")[0]
        self._places = read("embeddings.position_embeddings.weight") + first_segment
        self._norm = Norm(read, "embeddings", config["layer_norm_eps"])
        self._layers = [
            self._layer(number, for_queries) for number in range(config["num_hidden_layers"])
        ]

    @classmethod
    def load(cls, folder: Path | None, *, download: bool = True, for_queries: bool = False) -> Self:
        directory = sources.verified(sources.EMBEDDING_MODEL, folder, download=download)
        with sources.reading(sources.EMBEDDING_MODEL):
            return cls(directory, for_queries=for_queries)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text).ids) - 2  # less the model's own first and last

    def features(self, texts: Sequence[str]) -> Array:
        """For each text, the unit mean of every pooled layer, side by side."""
        tokens = [self._tokenizer.encode(_quietened(text)).ids for text in texts]
        features = np.empty((len(texts), len(POOLED_LAYERS) * self._places.shape[1]), np.float32)
        # Texts of like length go together, so that little is padding.
        order = sorted(range(len(texts)), key=lambda at: len(tokens[at]))
        for start in range(0, len(texts), _BATCH_SIZE):
            batch = order[start : start + _BATCH_SIZE]
            features[batch] = self._pool([tokens[at] for at in batch])
        return features

    def _pool(self, texts: Sequence[Sequence[int]]) -> Array:
        packing = Packing([len(text) for text in texts])
        ids = [token for text in texts for token in text]
        words = self._checkpoint.rows("embeddings.word_embeddings.weight", ids)
        states = [self._norm(packing.pad(words) + self._places[: packing.width])]
        for layer in self._layers:
            states.append(layer({"states": states[-1], "penalty": packing.penalty}))
        return np.hstack([unit(packing.means(packing.pack(states[at]))) for at in POOLED_LAYERS])

    def _layer(self, number: int, quantised: bool) -> Graph:
        prefix = f"encoder.layer.{number}."
        names = self._checkpoint.names_under(prefix)
        weights = {name: self._checkpoint.read(prefix + name) for name in names}
        if not quantised:
            return Graph("minilm", weights)
        for name in (name for name in names if weights[name].ndim == 2):
            scale = np.abs(weights[name]).max(1) / _LARGEST_WEIGHT
            weights[f"{name}_scale"] = scale
            weights[name] = np.rint(weights[name].T / scale).astype(np.int8)
        # A query is too small to share out: waking a second thread costs more than it saves.
        return Graph("minilm_int8", weights, threads=1)


def _quietened(text: str) -> str:
    # The model is cased and breaks words in capitals into meaningless pieces.
    return text.replace("İ", "i").lower() if text.isupper() else text
