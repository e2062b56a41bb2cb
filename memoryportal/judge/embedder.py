"""Vectors that lie close for notes on one subject, whether they agree or not."""

import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from torch import Tensor
from torch.nn import functional

from memoryportal.judge import stored
from memoryportal.judge.minilm import MiniLM
from memoryportal.judge.ranking import Vector


class Embedder:
    def __init__(self, model: MiniLM, projection: Mapping[str, Tensor]) -> None:
        self._model = model
        self._projection = projection
        self._lock = threading.Lock()

    @classmethod
    def load(cls, folder: Path | None, *, download: bool = True, for_queries: bool = False) -> Self:
        model = MiniLM.load(folder, download=download, for_queries=for_queries)
        return cls(model, stored.read("projection"))

    def embed(self, texts: Sequence[str]) -> Vector:
        """One row of unit length for each text. Safe to call from several threads."""
        with self._lock:
            features = self._model.features(texts)
        return project(features, self._projection)

    def knows_the_words(self, text: str) -> bool:
        """Its vocabulary has words in long pieces, and random letters in ones and twos."""
        if not text.isascii():
            return True
        with self._lock:
            pieces = self._model.count_tokens(text)
        return sum(map(str.isalpha, text)) >= 3 * pieces


def project(features: Tensor, projection: Mapping[str, Tensor]) -> Vector:
    return functional.normalize((features - projection["centre"]) @ projection["matrix"]).numpy()
