"""Gives a new session its memory."""

from __future__ import annotations

import json
import time

from memoryportal.client import logins
from memoryportal.client.deadline import within
from memoryportal.client.errors import Problem
from memoryportal.client.hooks.event import Event
from memoryportal.client.portal import Portal
from memoryportal.client.repository import CLIENTS
from memoryportal.client.sending import consent, outbox

DEADLINE_SECONDS = 1.5
# Claude Code hides all but the start of a hook's text once it passes 10,000 characters.
MAX_MEMORY_CHARS = 9_500


def run(event: Event) -> None:
    deadline = time.monotonic() + DEADLINE_SECONDS
    try:
        recalled = within(DEADLINE_SECONDS, lambda: _recall(event))
    except TimeoutError:
        _say_unavailable(event, "The portal did not answer in time.")
    except Exception as error:
        _say_unavailable(event, str(error) if isinstance(error, Problem) else repr(error))
    else:
        if recalled:
            portal, context = recalled
            _say(event, context)
            within(deadline - time.monotonic(), lambda: _catch_up(event, portal))


def _recall(event: Event) -> tuple[Portal, str] | None:
    event.read_input()
    link = event.repository().link()
    borrowed = event.installed_for not in ("", event.client)
    if borrowed and link and event.client in link.clients:
        return None
    portal = logins.portal_for(link)
    project = link.project if link else None
    given = {"project": project, "client": CLIENTS[event.client], "session": event.session}
    fields = {name: value for name, value in given.items() if value}
    # Agents count UTF-16 units, in which an emoji is two characters. Half always fits.
    for max_chars in (MAX_MEMORY_CHARS - 200, MAX_MEMORY_CHARS // 2):
        body = {**fields, "max_chars": max_chars}
        started = portal.call("POST", "runs", body, expect={"id": int, "context": str})
        if len(started["context"].encode("utf-16-le", "replace")) // 2 <= MAX_MEMORY_CHARS:
            return portal, _introduction(started["id"], project) + started["context"]
    raise Problem("The portal sent more than was asked for.")


def _introduction(run_id: int, project: str | None) -> str:
    # Plain facts: agents distrust hook text that is worded as orders.
    scope = f" in project {project}" if project else ""
    return (
        f"This session is Memory Portal run {run_id}{scope}."
        f" The memoryportal tools, whoami included, take it as run={run_id}.\n"
    )


def _catch_up(event: Event, portal: Portal) -> None:
    repository = event.repository()
    if agreed := consent.given(repository, repository.link()):
        # If the portal is away when this session ends, this is all that is known of the switch.
        me = portal.me()
        login = logins.key(portal.url, me.workspace)
        if not consent.switch_was_on(login):
            # A session may have crashed while it was off, and be resumed now.
            consent.exclude_until(login, time.time())
        consent.note_switch(login, on=me.learn_from_coding)
        if outbox.waiting():
            outbox.start_sender(outbox.RETRY, agreed.login)


def _say_unavailable(event: Event, reason: str) -> None:
    notice = "Memory is unavailable in this session."
    # The reason may quote a server, so it goes to the person and not to the model.
    _say(
        event,
        f"{notice} The team's notes were not loaded; `memoryctl doctor` tells why.",
        to_person=f"{notice} {reason[:500]}",
    )


def _say(event: Event, context: str, *, to_person: str = "") -> None:
    output: dict[str, object]
    if event.client == "cursor":
        output = {"additional_context": context}
    else:
        specific = {"hookEventName": "SessionStart", "additionalContext": context}
        output = {"hookSpecificOutput": specific}
        if to_person:
            output["systemMessage"] = to_person
    print(json.dumps(output), flush=True)
