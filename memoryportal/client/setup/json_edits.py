"""Our entries in the agents' JSON files."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from memoryportal.client.errors import Problem
from memoryportal.client.setup import jsontext
from memoryportal.client.setup.edits import Edit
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
        for event, entry in self.entries.items():
            present = [_at(_parse(text), route) for route in _our_hooks(text) if route[1] == event]
            if _roles(present) != _roles(entry.get("hooks", [entry])):
                while outdated := [route for route in _our_hooks(text) if route[1] == event]:
                    text = _delete_hook(text, outdated[0])
                text = _append(text, ("hooks", event), _with_timeout_of(present, entry))
        while unwanted := [route for route in _our_hooks(text) if route[1] not in self.entries]:
            text = _delete_hook(text, unwanted[0])
        return text

    def remove(self, text: str) -> str | None:
        original = text
        while route := next(_our_hooks(text), None):
            text = _delete_hook(text, route)
        return text if text == original else _unless_bare(text, self.required)


class Element:
    """One value in a list of the settings."""

    def __init__(self, route: Route, value: str) -> None:
        self.route, self.value = route, value

    def add(self, text: str | None) -> str:
        text = _or_empty(text)
        return text if self._place(text) is not None else _append(text, self.route, self.value)

    def remove(self, text: str) -> str | None:
        place = self._place(text)
        return text if place is None else _unless_bare(_delete(text, (*self.route, place)), {})

    def _place(self, text: str) -> int | None:
        values = _at(_parse(text), self.route)
        return (
            values.index(self.value) if isinstance(values, list) and self.value in values else None
        )


class Default:
    """A setting that gets this value unless the person has chosen one."""

    def __init__(self, name: str, value: bool) -> None:
        self.name, self.value = name, value

    def add(self, text: str | None) -> str:
        text = _or_empty(text)
        return text if self.name in _parse(text) else _append(text, (), self.value, self.name)

    def remove(self, text: str) -> str | None:
        is_ours = SERVER_NAME in text and _parse(text).get(self.name) is self.value
        return _unless_bare(_delete(text, (self.name,)), {}) if is_ours else text


class Several:
    """Edits of one file. The last one added is the first one removed."""

    def __init__(self, *edits: Edit) -> None:
        self.edits = edits

    def add(self, text: str | None) -> str:
        for edit in self.edits:
            text = edit.add(text)
        return _or_empty(text)

    def remove(self, text: str) -> str | None:
        rest: str | None = text
        for edit in reversed(self.edits):
            rest = rest and edit.remove(rest)
        return rest


def _roles(handlers: list[Any]) -> list[list[str]]:
    """What each does, whatever else a person has put into its command."""
    words = (json.dumps([_at(each, ("command",)), _at(each, ("args",))]) for each in handlers)
    return sorted(re.findall(r"session-\w+|--part \d", each) for each in words)


def _with_timeout_of(former: list[Any], entry: dict[str, Any]) -> dict[str, Any]:
    if not (former and "timeout" in former[0] and "hooks" in entry):
        return entry
    return {
        **entry,
        "hooks": [{**each, "timeout": former[0]["timeout"]} for each in entry["hooks"]],
    }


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
