"""Reads a publisher's weights from their safetensors file."""

import json
import os
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from memoryportal.judge.layers import Array

_TYPES = {"F16": "<f2", "F32": "<f4"}


class Checkpoint:
    """Most of a file is its table of words, of which only the rows in use are read.

    The safetensors library would map the file, and a process then grows by every page it touches.
    """

    def __init__(self, path: Path) -> None:
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)
        length = int.from_bytes(os.pread(self._file, 8, 0), "little")
        self._header, self._start = json.loads(os.pread(self._file, length, 8)), 8 + length

    def names_under(self, prefix: str) -> list[str]:
        return [name.removeprefix(prefix) for name in self._header if name.startswith(prefix)]

    def read(self, name: str) -> Array:
        start, end = self._header[name]["data_offsets"]
        return self._spans(name, [start], end - start).reshape(self._header[name]["shape"])

    def rows(self, name: str, numbers: Sequence[int]) -> Array:
        start, end = self._header[name]["data_offsets"]
        count, width = self._header[name]["shape"]
        size = (end - start) // count
        return self._spans(name, [start + n * size for n in numbers], size).reshape(-1, width)

    def _spans(self, name: str, starts: Sequence[int], size: int) -> Array:
        content = b"".join(os.pread(self._file, size, self._start + start) for start in starts)
        return np.frombuffer(content, _TYPES[self._header[name]["dtype"]]).astype(np.float32)
