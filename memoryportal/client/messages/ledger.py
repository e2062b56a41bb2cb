"""The ids of messages that are settled: sent, or never to be sent."""

from __future__ import annotations

from collections.abc import Iterable

from memoryportal.client import home

FILE = "settled.txt"


def settled() -> set[str]:
    try:
        return set((home.folder() / FILE).read_text("ascii", "replace").split())
    except FileNotFoundError:
        return set()


def settle(ids: Iterable[str]) -> None:
    # One unbuffered append, so that sessions which end together lose nothing.
    with (home.prepare() / FILE).open("ab", buffering=0) as file:
        file.write("".join(f"{message_id}\n" for message_id in ids).encode())
