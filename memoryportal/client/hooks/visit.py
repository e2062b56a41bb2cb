"""A hook's visit to the portal, and what it then queues for the session."""

from __future__ import annotations

import os
import time

from memoryportal.client import home, links, logins
from memoryportal.client.errors import Problem, Refused, is_outage
from memoryportal.client.files import json_object
from memoryportal.client.hooks.start import DEADLINE_SECONDS, PARTS
from memoryportal.client.project.names import STATE
from memoryportal.client.sessions import pages, reports, storage, touches
from memoryportal.client.sessions.copy import Copy
from memoryportal.client.sessions.state import State, peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memoryportal.client.hooks.event import Event
    from memoryportal.client.portal import Portal

# A person waits at each prompt, and loses only the news by not waiting longer.
PROMPT_SECONDS = 1.0


class Visit:
    def __init__(self, event: Event, state: State) -> None:
        self.event, self.state = event, state
        self.deadline = time.monotonic() + DEADLINE_SECONDS
        self.root = ""
        self.link: links.Link | None = None
        # The portal, if it answered, and the run that it named.
        self.portal: Portal | None = None
        self.run_id = 0
        # For the person. It may quote a server, so the model does not get it.
        self.notice = ""

    def serve(self, *, hooks: int) -> None:
        """At a start. Whatever goes wrong, the session is told where it stands."""
        event, state = self.event, self.state
        if event.text("hook_event_name") == "SubagentStart":
            self._inherit()
        elif event.text("source") != "resume":
            vars(state).update(vars(State()))
        try:
            self._find_repository()
            if event.is_borrowed and self.link and event.client in self.link.clients:
                return
            copy = self._current_copy(DEADLINE_SECONDS)
            if state.login:
                pages.go_on(state, copy, paths=(), prompt="")
            else:
                self._begin(copy, hooks)
        except Exception as error:
            from memoryportal.client.hooks.without_copy import stand_in

            text, self.notice = stand_in(self, error)
            state.pages = [(text, [], [])]

    def serve_prompt(self) -> None:
        event, state = self.event, self.state
        try:
            self._find_repository()
            copy = self._current_copy(PROMPT_SECONDS)
        except Refused:
            state.pages = []
            raise
        if not state.login:
            self._begin(copy, hooks=PARTS)
        prompt = event.text("prompt")
        paths = touches.by_prompt(prompt, state.root, event.text("cwd") or state.root)
        state.note_touched(paths)
        pages.go_on(state, copy, paths=paths, prompt=prompt)
        if self.portal and not state.pages and storage.names(storage.REPORTS):
            reports.start_sender(self.root)

    def catch_up(self) -> None:
        """What waited for the portal to answer. Most machines have nothing of the kind."""
        waits = os.path.exists(home.location("consents.json")) or storage.names("log")
        if self.portal and waits and not self.event.text("agent_id"):
            from memoryportal.client.hooks.errands import run_errands

            run_errands(self.event, self.portal, self.deadline - time.monotonic())

    @property
    def project(self) -> str | None:
        return self.link.project if self.link else None

    @property
    def introduction(self) -> str:
        # Plain facts: agents distrust hook text that is worded as orders.
        scope = f" in project {self.project}" if self.project else ""
        return (
            f"This session is Memory Portal run {self.run_id}{scope}."
            f" The memoryportal tools, whoami included, take it as run={self.run_id}.\n"
        )

    @property
    def state_pointer(self) -> str:
        if not (self.root and os.path.isfile(os.path.join(self.root, STATE))):
            return ""
        return (
            f"Work here starts with reading {STATE} at the repository's root: it says where"
            " the last session stopped, what comes next and which decisions are open.\n"
        )

    def _find_repository(self) -> None:
        roots = links.roots_around(self.event.folder)
        self.root = roots[0]
        self.link = links.link_in(*roots)

    def _current_copy(self, seconds: float) -> Copy:
        """As the portal has it now, or else as it was last seen."""
        portal = logins.portal_for(self.link)
        copy, state = Copy.of(portal, self.project), self.state
        state.client = links.CLIENTS[self.event.client]
        state.session = self.event.session or state.session or os.urandom(8).hex()
        try:
            # A session that has begun has its run.
            about = {} if state.login else {"client": state.client, "session": state.session}
            self.run_id, self.portal = copy.refresh(portal, about, seconds=seconds), portal
        except Problem as problem:
            if isinstance(problem.__cause__, TimeoutError):
                reports.start_sender(self.root)
            if not (copy.content and is_outage(problem)):
                raise
            self.notice = f"Memory comes from this machine's copy. {problem}"[:500]
        state.login = state.login and copy.login
        return copy

    def _begin(self, copy: Copy, hooks: int) -> None:
        from memoryportal.client.sessions import loaded

        event, state = self.event, self.state
        state.login, state.project, state.root = copy.login, self.project, self.root
        state.touched = touches.inside(self.root, [os.path.realpath(event.folder)])
        state.folder = "".join(state.touched)
        state.is_bare = event.text("agent_type") in loaded.BARE_AGENTS
        if not state.is_bare:
            state.loaded = loaded.at_start(event.client, self.root, state.folder)
        preface = self.introduction if self.portal else _from_the_copy(copy)
        pointer = "" if event.text("agent_id") else self.state_pointer
        pages.begin(state, copy, preface=preface + pointer, hooks=hooks)

    def _inherit(self) -> None:
        """A Codex subagent that was given its parent's whole context has its notes too."""
        event = self.event
        if event.client != "codex" or self.state.login:
            return
        try:
            with open(event.text("transcript_path"), "rb") as rollout:
                meta = json_object(rollout.readline(1 << 20)).get("payload")
        except (OSError, ValueError):
            return
        if isinstance(meta, dict) and (parent := meta.get("forked_from_id")):
            vars(self.state).update(peek(event.session, "" if parent == event.session else parent))


def _from_the_copy(copy: Copy) -> str:
    from memoryportal.client.vault.offline import age_in_words

    return (
        "Memory Portal does not answer. These notes are this machine's copy,"
        f" last known to be current {age_in_words(copy.age)}.\n"
    )
