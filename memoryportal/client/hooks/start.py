"""Gives a new session its memory."""

from __future__ import annotations

import json
import time
from contextlib import suppress

from memoryportal.client import logins
from memoryportal.client.deadline import within
from memoryportal.client.errors import Problem, Refused, Unreachable
from memoryportal.client.hooks.event import Event
from memoryportal.client.portal import Portal
from memoryportal.client.project import log
from memoryportal.client.project.names import STATE
from memoryportal.client.repository import CLIENTS
from memoryportal.client.sending import consent, outbox

DEADLINE_SECONDS = 1.5
# After that, for a vault that may lie on a slow disk.
VAULT_SECONDS = 0.25
# Claude Code hides all but the start of a hook's text once it passes 10,000 characters.
MAX_MEMORY_CHARS = 9_500


def run(event: Event) -> None:
    deadline = time.monotonic() + DEADLINE_SECONDS
    try:
        recalled = within(DEADLINE_SECONDS, lambda: _recall(event))
    except TimeoutError:
        _say_unavailable(event, "The portal did not answer in time.", portal_is_down=True)
    except Exception as error:
        reason = str(error) if isinstance(error, Problem) else repr(error)
        _say_unavailable(event, reason, portal_is_down=_is_outage(error))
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
            introduction = _introduction(started["id"], project) + _state_pointer(event)
            return portal, introduction + started["context"]
    raise Problem("The portal sent more than was asked for.")


def _introduction(run_id: int, project: str | None) -> str:
    # Plain facts: agents distrust hook text that is worded as orders.
    scope = f" in project {project}" if project else ""
    return (
        f"This session is Memory Portal run {run_id}{scope}."
        f" The memoryportal tools, whoami included, take it as run={run_id}.\n"
    )


def _state_pointer(event: Event) -> str:
    with suppress(OSError, ValueError):
        if (event.repository().root / STATE).is_file():
            return (
                f"Work here starts with reading {STATE} at the repository's root: it says where"
                " the last session stopped, what comes next and which decisions are open.\n"
            )
    return ""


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
    if log.waiting():
        log.deliver(portal)


def _is_outage(error: Exception) -> bool:
    """A refused token is none: the portal has said that this session gets no memory."""
    return isinstance(error, Unreachable) or (isinstance(error, Refused) and error.status >= 500)


def _vault_core(event: Event) -> str | None:
    def read() -> str | None:
        # Imported late, since an ordinary start does not need it.
        from memoryportal.client.vault.offline import core_for_session

        return core_for_session(event.repository().link(), MAX_MEMORY_CHARS)

    try:
        return within(VAULT_SECONDS, read)
    except (Problem, OSError, ValueError):
        return None


def _say_unavailable(event: Event, reason: str, *, portal_is_down: bool) -> None:
    if portal_is_down and (core := _vault_core(event)):
        notice = "Memory is unavailable in this session, so it starts from the vault's core."
        context = _state_pointer(event) + core
    else:
        notice = "Memory is unavailable in this session."
        advice = "The team's notes were not loaded; `memoryctl doctor` tells why."
        context = f"{notice} {advice}\n{_state_pointer(event)}"
    # The reason may quote a server, so it goes to the person and not to the model.
    _say(event, context, to_person=f"{notice} {reason[:500]}")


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
