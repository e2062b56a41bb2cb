"""Adds to and removes from JSON text, and leaves every other character where it is."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Union

Route = Sequence[Union[str, int]]

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[ \t\r\n,:]*")


class _Item(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def append(text: str, route: Route, value: Any, key: str | None = None) -> str:
    """Add a last element to the array at `route`, or with a key a last member to the object."""
    opening = _locate(text, route)
    items, closing = _items(text, opening)
    indented = re.search(r"\n([ \t]+)\S", text)
    step = indented[1] if indented else "  "
    outer = "\n" + step * len(route)
    rendered = json.dumps(value, indent=step).replace("\n", outer + step)
    entry = outer + step + (rendered if key is None else f"{json.dumps(key)}: {rendered}")
    newline = "\r\n" if "\r\n" in text else "\n"
    if not items:
        return text[: opening + 1] + (entry + outer).replace("\n", newline) + text[closing:]
    end = items[-1].end
    return text[:end] + "," + entry.replace("\n", newline) + text[end:]


def delete(text: str, route: Route) -> str:
    opening = _locate(text, route[:-1])
    items, closing = _items(text, opening)
    place = _place(items, route[-1])
    if place:
        return text[: items[place - 1].end] + text[items[place].end :]
    if len(items) > 1:
        return text[: items[0].start] + text[items[1].start :]
    return text[: opening + 1] + text[closing:]


def _locate(text: str, route: Route) -> int:
    position = _skip_gap(text, 0)
    for key in route:
        items, _closing = _items(text, position)
        position = items[_place(items, key)].value_start
    return position


def _place(items: list[_Item], key: str | int) -> int:
    # Of two members with one name, parsers keep the last.
    return max(place for place, item in enumerate(items) if item.key == key)


def _items(text: str, opening: int) -> tuple[list[_Item], int]:
    """The items of the container that opens there, and where it closes. The text is valid."""
    items: list[_Item] = []
    start = _skip_gap(text, opening + 1)
    while text[start] not in "]}":
        key, value_start = len(items), start
        if text[opening] == "{":
            key, key_end = _DECODER.raw_decode(text, start)
            value_start = _skip_gap(text, key_end)
        _value, end = _DECODER.raw_decode(text, value_start)
        items.append(_Item(key, start, value_start, end))
        start = _skip_gap(text, end)
    return items, start


def _skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
