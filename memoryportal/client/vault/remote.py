"""The portal's side of a sync."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from memoryportal.client.errors import Problem, Unreachable
from memoryportal.client.files import json_object
from memoryportal.client.portal import Portal
from memoryportal.client.vault.manifest import Entry
from memoryportal.formats import vault_layout

BATCH = 50
PATIENCE_SECONDS = 120


class Result(NamedTuple):
    outcome: str
    note: int | None
    notices: list[str]
    born_here: bool
    extra: str
    link: list[str]
    unlink: list[str]


class File(NamedTuple):
    path: str
    content: str
    note: int | None


class Difference(NamedTuple):
    revision: str
    write: list[File]
    remove: list[str]


class Remote:
    def __init__(self, portal: Portal, *, as_person: bool = False) -> None:
        self.portal, self.as_person = portal, as_person
        expected = dict.fromkeys(("workspace", "mark", "member", "revision"), str)
        state = portal.call("GET", "vault", expect=expected)
        self.workspace: str = state["workspace"]
        self.mark: str = state["mark"]
        self.member: str = state["member"]
        self.revision: str = state["revision"]
        self.has_person_token = state.get("person") is True

    def send(self, changes: Sequence[dict[str, Any]], attempt: str) -> list[Result]:
        return list(self._in_batches("changes", changes, "Sending files", attempt=attempt))

    def relink(self, changes: Sequence[dict[str, Any]]) -> list[Result]:
        return list(self._in_batches("links", changes, "Linking notes"))

    def difference(self, known: list[Entry], taken: list[str], *, personal: bool) -> Difference:
        files = [entry.as_json() for entry in known]
        body = {"known": files, "taken": taken, "personal": personal}
        answer = self._post("files", body, expect=Difference._fields)
        write = [File(file["path"], file["content"], file["note"]) for file in answer["write"]]
        in_place = all(
            vault_layout.is_rendered(file.path)
            and vault_layout.is_note(file.path) == bool(file.note)
            for file in write
        )
        if not in_place or not set(answer["remove"]) <= {entry.path for entry in known}:
            raise Problem("The portal named a file that is not the vault's. No file was changed.")
        return Difference(answer["revision"], write, answer["remove"])

    def _in_batches(
        self, route: str, changes: Sequence[dict[str, Any]], doing: str, **fields: str
    ) -> Iterator[Result]:
        for start in range(0, len(changes), BATCH):
            batch = changes[start : start + BATCH]
            body = {"workspace": self.mark, "as_person": self.as_person, "changes": batch, **fields}
            for result in self._post(route, body, expect=["results"])["results"]:
                yield Result(*(result[name] for name in Result._fields))
            show_progress(doing, start + len(batch), len(changes))

    def _post(self, route: str, body: dict[str, Any], *, expect: Sequence[str]) -> dict[str, Any]:
        content = json.dumps(body).encode()
        path = f"/api/v1/vault/{route}"
        response = self.portal.request("POST", path, content, seconds=PATIENCE_SECONDS)
        if response.status >= 300:
            raise self.portal.refusal(response)
        answer = json_object(response.body)
        if not answer.keys() >= set(expect):
            raise Unreachable(f"{self.portal.url} answers, but not as Memory Portal does.")
        return answer


def show_progress(doing: str, done: int, total: int) -> None:
    if total > BATCH:
        end = "\r" if sys.stderr.isatty() and done < total else "\n"
        print(f"{doing}: {done}/{total}", end=end, file=sys.stderr, flush=True)
