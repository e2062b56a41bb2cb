"""The laptop's copy of what one person's runs in one project may get."""

from __future__ import annotations

import os
import time

from memoryportal.client import home
from memoryportal.client.errors import Problem, Refused, Unreachable
from memoryportal.client.recall import words
from memoryportal.client.recall.entries import Entry
from memoryportal.client.sessions import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from typing import Any

    from memoryportal.client.portal import Portal

_EXPECTED = {"entries": list, "serial": int, "withheld": int, "full_chars": int, "start_chars": int}
_IDS, _SERIAL, _PATHS, _ENDS, _MENTIONS = map(
    Entry.__slots__.index, ("ids", "serial", "paths", "ends", "mentions")
)


class Copy:
    def __init__(self, login: str, project: str | None) -> None:
        self.login, self.project = login, project
        self.name = f"{login}-{storage.name_for(project)}"
        self.content = storage.read(storage.COPIES, self.name)

    @classmethod
    def of(cls, portal: Portal, project: str | None) -> Copy:
        return cls(login_of(portal), project)

    @property
    def age(self) -> float:
        """Seconds since the portal last said that it is current."""
        return time.time() - os.path.getmtime(home.location(storage.COPIES, self.name))

    def entries(self) -> list[Entry]:
        return [Entry(*row) for row in self._rows()]

    def ids(self) -> set[int]:
        return {pk for row in self._rows() for pk in row[_IDS]}

    def follow_ups(self, since: int, ids: Collection[int]) -> list[Entry]:
        """The few that could come after the start: these ids, news, and notes about files."""
        return [
            Entry(*row)
            for row in self._rows()
            if row[_PATHS] or row[_MENTIONS] or row[_SERIAL] > since or row[_IDS][0] in ids
        ]

    def _rows(self) -> list[Any]:
        now = time.time()
        return [row for row in self.content["entries"] if not row[_ENDS] or row[_ENDS] > now]

    def bearing_on(self, prompt: str) -> list[int]:
        """Note ids, the best first. The prompt stays on this machine."""
        rows = self.content["entries"]
        return [rows[place][_IDS][0] for place in words.bearing_on(prompt, self.content["words"])]

    def refresh(self, portal: Portal, about: Mapping[str, Any], *, seconds: float) -> int:
        """Returns the run's id. A copy that the portal no longer grants is dropped."""
        body = {**about, "project": self.project, "revision": self.content.get("revision")}
        expect = {"id": int, "revision": str}
        try:
            answer = portal.call("POST", "runs/sync", body, expect=expect, seconds=seconds)
        except Refused as refusal:
            if refusal.status in (400, 401, 403):
                self.content = {}
                drop(self.name if refusal.status == 400 else self.login)
            raise
        if answer["revision"] != body["revision"]:
            self.content = _prepared(answer)
        try:
            if answer["revision"] == body["revision"]:
                os.utime(home.location(storage.COPIES, self.name))
            else:
                storage.write(storage.COPIES, self.name, self.content)
        except OSError:
            pass  # A full or read-only disk costs the copy, and not this session its memory.
        return int(answer["id"])


def warm_up(portal: Portal, project: str | None) -> None:
    """So that the next session has these notes even if the portal is away by then."""
    try:
        Copy.of(portal, project).refresh(portal, {}, seconds=15)
    except Problem:
        return


def login_of(portal: Portal) -> str:
    """By the token, so that nobody is served what another token was granted."""
    return storage.name_for(portal.url, portal.token)


def drop(login: str) -> None:
    for name in storage.names(storage.COPIES):
        if name.lstrip(".").startswith(login):
            storage.remove(storage.COPIES, name)


def _prepared(answer: dict[str, Any]) -> dict[str, Any]:
    content = answer.get("copy")
    if not isinstance(content, dict) or not all(
        isinstance(content.get(name), kind) for name, kind in _EXPECTED.items()
    ):
        raise Unreachable("The portal sent a copy of memory that this client cannot read.")
    seen: dict[object, object] = {}

    def shared(value: object) -> object:
        """Equal headings and paths are stored once, which makes the copy quicker to read."""
        return seen.setdefault(tuple(value), tuple(value)) if isinstance(value, list) else value

    # A later portal may add to a row.
    rows: list[Any] = [tuple(map(shared, r[: len(Entry.__slots__)])) for r in content["entries"]]
    entries = (Entry(*row) for row in rows)
    texts = ("".join([*entry.headings[1:], entry.full.partition("]")[2]]) for entry in entries)
    folded = [words.fold(text) for text in texts]
    return {**content, "entries": rows, "words": folded, "revision": answer["revision"]}
