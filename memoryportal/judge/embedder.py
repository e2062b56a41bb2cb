"""Sentence vectors from the small model."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import BertModel

from memoryportal.judge import sources
from memoryportal.judge.ranking import Vector

_MAX_TOKENS = 256
_BATCH_SIZE = 16


class Embedder:
    def __init__(self, tokenizer: Tokenizer, model: BertModel) -> None:
        self._tokenizer = tokenizer
        self._model = model
        self._lock = threading.Lock()

    @classmethod
    def load(cls, folder: Path | None, *, download: bool = True) -> Self:
        directory = sources.locate(sources.EMBEDDING_MODEL, folder, download=download)
        with sources.reading(sources.EMBEDDING_MODEL):
            tokenizer = Tokenizer.from_file(str(directory / sources.TOKENIZER))
            model = BertModel.from_pretrained(directory, local_files_only=True)
        tokenizer.enable_truncation(_MAX_TOKENS)
        tokenizer.no_padding()
        return cls(tokenizer, model)

    def embed(self, texts: Sequence[str]) -> Vector:
        """One row of unit length for each text."""
        tokens = [torch.tensor(self._tokenizer.encode(text).ids) for text in texts]
        vectors = np.empty((len(texts), self._model.config.hidden_size), dtype=np.float32)
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        for start in range(0, len(texts), _BATCH_SIZE):
            rows = by_length[start : start + _BATCH_SIZE]
            ids = torch.nn.utils.rnn.pad_sequence([tokens[row] for row in rows], True, 1)
            mask = ids != 1
            with self._lock, torch.inference_mode():
                states = self._model(ids, attention_mask=mask).last_hidden_state
            vectors[rows] = torch.nn.functional.normalize((states * mask[..., None]).sum(1))
        return vectors
