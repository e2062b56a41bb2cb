"""Measured shares, for the training command's report."""

from collections.abc import Iterable
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    hits: int
    total: int

    def __str__(self) -> str:
        return f"{self.name:<58}{self.hits / max(self.total, 1):7.1%}  ({self.hits}/{self.total})"


def share(name: str, outcomes: Iterable[bool]) -> Figure:
    counted = list(outcomes)
    return Figure(name, sum(counted), len(counted))
