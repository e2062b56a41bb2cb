"""Spread work over the cores, and keep the frozen layers' results between runs."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from memoryportal.judge import sources
from memoryportal.judge.deberta import FROZEN_LAYERS, Deberta
from memoryportal.judge.layers import Array, Packing
from memoryportal.judge.training.deberta import AdaptedLayers

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH_SIZE = 12
_WORKERS = ThreadPoolExecutor(os.cpu_count(), initializer=torch.set_num_threads, initargs=(1,))


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """One core for each item, so that results do not depend on how many cores there are."""
    return list(_WORKERS.map(function, items))


def batches(items: Sequence[Item], size: int = _BATCH_SIZE) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


class FrozenStates:
    """The output of the larger model's lowest layers, stored on disk by its input."""

    def __init__(self, deberta: Deberta, cache: Path) -> None:
        self._deberta = deberta
        self._layers = AdaptedLayers(deberta, FROZEN_LAYERS).speed_up()
        self._directory = cache / f"{sources.INFERENCE_MODEL.revision}-{FROZEN_LAYERS.stop}"
        self._directory.mkdir(parents=True, exist_ok=True)

    def of(self, inputs: Sequence[tuple[str, ...]]) -> tuple[Array, Packing]:
        """Each input is one text or a pair."""
        texts = [self._deberta.tokenize(*one) for one in inputs]
        if missing := [text for text in texts if not self._path(text).exists()]:
            states, packing = self._deberta.embed(missing)
            states = self._layers(states, packing, {}).numpy()
            for text, state in zip(missing, packing.split(states), strict=True):
                self._store(text, state)
        stored = np.concatenate([np.load(self._path(text)) for text in texts])
        return stored.astype(np.float32), Packing([len(text) for text in texts])

    def _store(self, text: Sequence[int], state: Array) -> None:
        # Renaming keeps an interrupted run from leaving half a file.
        partial = self._directory / f"{os.urandom(8).hex()}.partial.npy"
        np.save(partial, state.astype(np.float16))
        partial.replace(self._path(text))

    def _path(self, text: Sequence[int]) -> Path:
        return self._directory / f"{hashlib.sha256(repr(list(text)).encode()).hexdigest()}.npy"
