"""Our entries in the agents' JSON files."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from memoryportal.client.errors import Problem
from memoryportal.client.setup import jsontext
from memoryportal.client.setup.jsontext import Route
from memoryportal.client.setup.texts import SERVER_NAME

EMPTY = "{}\n"


class McpServer:
    route = ("mcpServers", SERVER_NAME)

    def __init__(self, entry: dict[str, Any]) -> None:
        self.entry = {"type": "stdio", **entry}

    def add(self, text: str | None) -> str:
        text = _or_empty(text)
        present = _at(_parse(text), self.route)
        if present is None:
            return _append(text, self.route[:1], self.entry, key=SERVER_NAME)
        if not _runs(present, "mcp"):
            raise Problem(f"it already has another server named {SERVER_NAME}")
        return text

    def remove(self, text: str) -> str | None:
        if _runs(_at(_parse(text), self.route), "mcp"):
            return _unless_bare(_delete(text, self.route), {})
        return text


class Hooks:
    def __init__(self, entries: dict[str, Any], required: dict[str, Any] | None = None) -> None:
        """`entries` go by event. `required` is what the file needs beside its hooks."""
        self.entries, self.required = entries, required or {}

    def add(self, text: str | None) -> str:
        text = _or_empty(text)
        for key, value in self.required.items():
            if key not in _parse(text):
                text = jsontext.append(text, (), value, key)
        # One of ours that is there stays as it is: people tune timeouts, and Codex asks for
        # approval again after any edit.
        present = {route[1] for route in _our_hooks(text)}
        for event, entry in self.entries.items():
            if event not in present:
                text = _append(text, ("hooks", event), entry)
        while unwanted := [route for route in _our_hooks(text) if route[1] not in self.entries]:
            text = _delete_hook(text, unwanted[0])
        return text

    def remove(self, text: str) -> str | None:
        original = text
        while route := next(_our_hooks(text), None):
            text = _delete_hook(text, route)
        return text if text == original else _unless_bare(text, self.required)


def _our_hooks(text: str) -> Iterator[Route]:
    events = _parse(text).get("hooks")
    for event, entries in events.items() if isinstance(events, dict) else ():
        for place, entry in enumerate(entries if isinstance(entries, list) else ()):
            if isinstance(handlers := _at(entry, ("hooks",)), list):
                ours = (n for n, handler in enumerate(handlers) if _runs(handler, "hook session-"))
                yield from (("hooks", event, place, "hooks", n) for n in ours)
            elif _runs(entry, "hook session-"):
                yield ("hooks", event, place)


def _delete_hook(text: str, route: Route) -> str:
    alone_in_group = len(route) == 5 and len(_at(_parse(text), route[:-1])) == 1
    return _delete(text, route[:3] if alone_in_group else route)


def _runs(entry: object, subcommand: str) -> bool:
    words = json.dumps([_at(entry, ("command",)), _at(entry, ("args",))])
    return ".memoryportal" in words and "memoryctl" in words and subcommand in words


def _append(text: str, route: Route, value: Any, key: str | None = None) -> str:
    """Append to the container at `route`, making it and its parents if they are missing."""
    container = _at(_parse(text), route)
    takes_element = key is None and isinstance(container, list)
    takes_member = key is not None and isinstance(container, dict) and key not in container
    if takes_element or takes_member:
        return jsontext.append(text, route, value, key)
    if container is not None:
        raise Problem(f"its {route[-1] if route else key} entry has an unexpected form")
    return _append(text, route[:-1], [value] if key is None else {key: value}, str(route[-1]))


def _delete(text: str, route: Route) -> str:
    """Delete an item along with the containers that held nothing else."""
    settings = _parse(text)
    while len(route) > 1 and len(_at(settings, route[:-1])) == 1:
        route = route[:-1]
    return jsontext.delete(text, route)


def _at(value: Any, route: Route) -> Any:
    for key in route:
        try:
            value = value[key]
        except (LookupError, TypeError):
            return None
    return value


def _parse(text: str) -> dict[str, Any]:
    try:
        settings = json.loads(_or_empty(text))
    except (ValueError, RecursionError) as error:
        raise Problem(f"it is not valid JSON ({error})") from None
    if not isinstance(settings, dict):
        raise Problem("it is not a JSON object")
    return settings


def _or_empty(text: str | None) -> str:
    return text if text and text.strip() else EMPTY


def _unless_bare(text: str, bare: dict[str, Any]) -> str | None:
    return None if _parse(text) in ({}, bare) else text
