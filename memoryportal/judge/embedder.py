"""Vectors that lie close for notes on one subject, whether they agree or not."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from memoryportal.judge import stored
from memoryportal.judge.layers import Array, unit
from memoryportal.judge.minilm import MiniLM
from memoryportal.judge.ranking import Vector


class Embedder:
    def __init__(self, model: MiniLM, projection: Mapping[str, Array]) -> None:
        self._model = model
        self._projection = projection

    @classmethod
    def load(cls, folder: Path | None, *, download: bool = True, for_queries: bool = False) -> Self:
        model = MiniLM.load(folder, download=download, for_queries=for_queries)
        return cls(model, stored.read("projection"))

    def embed(self, texts: Sequence[str]) -> Vector:
        """One row of unit length for each text. Safe to call from several threads."""
        return project(self._model.features(texts), self._projection)

    def knows_the_words(self, text: str) -> bool:
        """Its vocabulary has words in long pieces, and random letters in ones and twos."""
        if not text.isascii():
            return True
        return sum(map(str.isalpha, text)) >= 3 * self._model.count_tokens(text)


def project(features: Array, projection: Mapping[str, Array]) -> Vector:
    return unit((features - projection["centre"]) @ projection["matrix"])
