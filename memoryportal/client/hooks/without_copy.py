"""What a session starts with when the laptop has no copy for it, and can get none."""

from __future__ import annotations

import time

from memoryportal.client import logins
from memoryportal.client.deadline import within
from memoryportal.client.errors import Problem, Refused, Unreachable, is_outage
from memoryportal.client.hooks.start import MAX_MEMORY_CHARS, VAULT_SECONDS
from memoryportal.client.hooks.visit import Visit
from memoryportal.client.links import CLIENTS
from memoryportal.client.sessions.pages import length
from memoryportal.client.vault.offline import core_for_session


def stand_in(visit: Visit, error: Exception) -> tuple[str, str]:
    """The text for the model, and a notice for the person."""
    if _may_be_older_portal(error):
        try:
            return within(visit.deadline - time.monotonic(), lambda: _one_page(visit)), ""
        except TimeoutError:
            error = Unreachable("The portal did not answer in time.")
        except Problem as problem:
            error = problem
    if is_outage(error) and (core := _vault_core(visit)):
        notice = "Memory is unavailable in this session, so it starts from the vault's core."
        context = visit.state_pointer + core
    else:
        notice = "Memory is unavailable in this session."
        advice = "The team's notes were not loaded; `memoryctl doctor` tells why."
        context = f"{notice} {advice}\n{visit.state_pointer}"
    reason = str(error) if isinstance(error, Problem) else repr(error)
    return context, f"{notice} {reason[:500]}"


def _may_be_older_portal(error: Exception) -> bool:
    """It answered, but not with a copy."""
    if isinstance(error, Refused):
        return error.status == 404
    return isinstance(error, Unreachable) and error.__cause__ is None


def _one_page(visit: Visit) -> str:
    """All that a portal of version 0.1.0 can give."""
    portal, event = logins.portal_for(visit.link), visit.event
    given = {"project": visit.project, "client": CLIENTS[event.client], "session": event.session}
    fields = {name: value for name, value in given.items() if value}
    # Half always fits, even if every character is an emoji.
    for max_chars in (MAX_MEMORY_CHARS - 200, MAX_MEMORY_CHARS // 2):
        body = {**fields, "max_chars": max_chars}
        started = portal.call("POST", "runs", body, expect={"id": int, "context": str})
        if length(started["context"]) <= MAX_MEMORY_CHARS:
            visit.portal, visit.run_id = portal, started["id"]
            return visit.introduction + visit.state_pointer + str(started["context"])
    raise Problem("The portal sent more than was asked for.")


def _vault_core(visit: Visit) -> str | None:
    try:
        return within(VAULT_SECONDS, lambda: core_for_session(visit.link, MAX_MEMORY_CHARS))
    except (Problem, OSError, ValueError):
        return None
