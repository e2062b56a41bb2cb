"""Vectors that lie close for notes on one subject, whether they agree or not."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel
from transformers.utils.logging import disable_progress_bar

from memoryportal.judge import sources, stored
from memoryportal.judge.ranking import Vector

# The last layer holds the meaning; the lower ones keep names and rare words that it blurs.
POOLED_LAYERS = (0, 9, 12)
_MAX_TOKENS = 256
_BATCH_SIZE = 16


class MiniLM:
    """The small pretrained model, as it was published."""

    def __init__(self, directory: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(directory / sources.TOKENIZER))
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.no_padding()
        disable_progress_bar()
        self._model = BertModel.from_pretrained(
            directory, local_files_only=True, use_safetensors=True
        )

    @classmethod
    def load(cls, folder: Path | None, *, download: bool = True) -> Self:
        directory = sources.locate(sources.EMBEDDING_MODEL, folder, download=download)
        with sources.reading(sources.EMBEDDING_MODEL):
            return cls(directory)

    def features(self, texts: Sequence[str]) -> Tensor:
        """For each text, the unit mean of every pooled layer, side by side."""
        tokens = [torch.tensor(self._tokenizer.encode(_quietened(text)).ids) for text in texts]
        features = torch.empty(len(texts), len(POOLED_LAYERS) * self._model.config.hidden_size)
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        for start in range(0, len(texts), _BATCH_SIZE):
            rows = by_length[start : start + _BATCH_SIZE]
            features[rows] = self._pool([tokens[row] for row in rows])
        return features

    @torch.no_grad()
    def _pool(self, tokens: list[Tensor]) -> Tensor:
        ids = pad_sequence(tokens, batch_first=True)
        mask = pad_sequence([torch.ones_like(text) for text in tokens], batch_first=True)
        states = self._model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        sums = [(states[layer] * mask[..., None]).sum(1) for layer in POOLED_LAYERS]
        return torch.cat([functional.normalize(total) for total in sums], dim=1)


class Embedder:
    def __init__(self, model: MiniLM, projection: Mapping[str, Tensor]) -> None:
        self._model = model
        self._projection = projection
        self._lock = threading.Lock()

    @classmethod
    def load(cls, folder: Path | None, *, download: bool = True) -> Self:
        return cls(MiniLM.load(folder, download=download), stored.read("projection"))

    def embed(self, texts: Sequence[str]) -> Vector:
        """One row of unit length for each text. Safe to call from several threads."""
        with self._lock:
            features = self._model.features(texts)
        return project(features, self._projection)


def project(features: Tensor, projection: Mapping[str, Tensor]) -> Vector:
    return functional.normalize((features - projection["centre"]) @ projection["matrix"]).numpy()


def _quietened(text: str) -> str:
    # The model is cased and breaks words in capitals into meaningless pieces.
    return text.replace("İ", "i").lower() if text.isupper() else text
