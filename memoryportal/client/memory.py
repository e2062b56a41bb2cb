"""Memory for an agent that is written in Python. Whatever the portal does, the agent goes on."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlencode
from uuid import uuid4

from memoryportal.client.errors import Problem, Unreachable, is_outage
from memoryportal.client.portal import Portal

logger = logging.getLogger("memoryportal")

# After an outage, so that not every step of an agent waits for its time limit.
REST_SECONDS = 10


@dataclass(frozen=True)
class Note:
    id: int
    text: str
    kind: str
    status: str
    pinned: bool


@dataclass(frozen=True)
class Outcome:
    """`state` is created, merged, superseded or ignored, or else refused or unavailable."""

    state: str
    # In words that a model can act on.
    message: str = ""
    note: Note | None = None

    def __bool__(self) -> bool:
        return self.note is not None


class Memory:
    """Only a missing or malformed address or token raises. Other trouble is logged."""

    def __init__(
        self, url: str | None = None, token: str | None = None, *, timeout: float = 5
    ) -> None:
        url = url or os.environ.get("MEMORYPORTAL_URL")
        token = token or os.environ.get("MEMORYPORTAL_TOKEN")
        if not (url and token):
            raise Problem("Give a URL and a token, or set MEMORYPORTAL_URL and MEMORYPORTAL_TOKEN.")
        self._portal, self._timeout, self._rests_until = Portal(url, token), timeout, 0.0

    def start(
        self,
        project: str | None = None,
        *,
        query: str = "",
        paths: Sequence[str] = (),
        mode: Literal["task", "chat"] = "task",
        session: str | None = None,
        max_chars: int | None = None,
    ) -> Run:
        """Without the portal, the run's `context` is empty and its `problem` says why."""
        asked = {"project": project, "mode": mode, "session": session, "max_chars": max_chars}
        answer = self._ask("runs", {**asked, "query": query, "paths": list(paths)}, context=str)
        if isinstance(answer, Problem):
            return Run(self, asked, 0, "", str(answer))
        return Run(self, asked, answer.get("id") or 0, answer["context"])

    def _ask(
        self, path: str, body: Mapping[str, Any] | None, **expect: type
    ) -> dict[str, Any] | Problem:
        if time.monotonic() < self._rests_until:
            return Unreachable("The portal did not answer just now. Carry on without memory.")
        method = "GET" if body is None else "POST"
        try:
            return self._portal.call(method, path, body, expect=expect, seconds=self._timeout)
        except Problem as problem:
            logger.warning("Going on without memory: %s", problem)
            if isinstance(problem, Unreachable):
                self._rests_until = time.monotonic() + REST_SECONDS
            return problem


class Run:
    def __init__(
        self, memory: Memory, asked: Mapping[str, Any], id: int, context: str, problem: str = ""
    ) -> None:
        # 0 if the portal has no record of it.
        self.id = id
        # Put it into the model's instructions.
        self.context = context
        self.problem = problem
        self._memory, self._asked = memory, asked
        self._thread = asked["session"] or uuid4().hex

    def recall(self, query: str = "", paths: Sequence[str] = ()) -> str:
        """What this run has not had yet: news, and what bears on the query or these files."""
        if not self.id:
            again = self._memory.start(query=query, paths=paths, **self._asked)
            had, self.id, self.problem = self.context, again.id, again.problem
            self.context = again.context or had
            return "" if again.context == had else again.context
        asked = {"query": query, "paths": list(paths), "max_chars": self._asked["max_chars"]}
        answer = self._memory._ask(f"runs/{self.id}/recall", asked, context=str)
        return "" if isinstance(answer, Problem) else str(answer["context"])

    def search(self, query: str, limit: int = 10) -> list[Note]:
        """Find notes by words or meaning, best first."""
        asked = urlencode({"q": query, "limit": limit, "run": self.id or ""}, errors="replace")
        answer = self._memory._ask(f"notes?{asked}", None, results=list)
        return [] if isinstance(answer, Problem) else list(map(_note, answer["results"]))

    def remember(
        self,
        text: str,
        *,
        kind: str | None = None,
        scope: Literal["personal", "project", "workspace"] | None = None,
        **more: Any,
    ) -> Outcome:
        """Save one lasting note. It is personal unless `scope` says otherwise.

        `more` takes the other fields of `POST notes`, such as `rationale` and `paths`.
        """
        project = self._asked["project"] if scope == "project" else None
        note = {"text": text, "kind": kind, "scope": scope, "project": project}
        answer = self._memory._ask("notes", {**note, "run": self.id or None, **more}, note=dict)
        return _outcome(answer)

    def send(self, *messages: str, final: bool = False) -> bool:
        """Hand in what the token's member typed, to learn from. Says whether it arrived."""
        body = {
            "channel": "chat",
            "thread": self._thread,
            "project": self._asked["project"],
            "messages": [{"id": uuid4().hex, "text": text} for text in messages],
            "final": final,
        }
        return not isinstance(self._memory._ask("messages", body), Problem)

    def finish(
        self,
        learnings: Sequence[str | Mapping[str, Any]] = (),
        *,
        feedback: Sequence[str] = (),
        attempts: Sequence[Mapping[str, Any]] = (),
    ) -> list[Outcome]:
        """Hand in what the run learned. There is an outcome for each learning."""
        if not self.id:
            self.recall()
        answer: dict[str, Any] | Problem = Unreachable(self.problem or "The run is not recorded.")
        if self.id:
            lists = {"learnings": learnings, "feedback": feedback, "attempts": attempts}
            body = {name: [v] if isinstance(v, str) else list(v) for name, v in lists.items()}
            answer = self._memory._ask(f"runs/{self.id}/finish", body, learnings=list)
        if isinstance(answer, Problem):
            return [_outcome(answer)] * (1 if isinstance(learnings, str) else len(learnings))
        return list(map(_outcome, answer["learnings"]))


def _outcome(answer: dict[str, Any] | Problem) -> Outcome:
    if isinstance(answer, Problem):
        return Outcome("unavailable" if is_outage(answer) else "refused", str(answer))
    return Outcome(answer["outcome"], answer["message"], answer["note"] and _note(answer["note"]))


def _note(fields: Mapping[str, Any]) -> Note:
    return Note(*(fields[name] for name in ("id", "text", "kind", "status", "pinned")))
