"""Gives a new session or subagent its memory, and a resumed one what has changed."""

from __future__ import annotations

import time

from memoryportal.client.sessions import reports, storage
from memoryportal.client.sessions.state import Locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memoryportal.client.hooks.event import Event

DEADLINE_SECONDS = 1.5
# After that, for a vault that may lie on a slow disk.
VAULT_SECONDS = 0.25
# For the vault's core, and from a portal that keeps no copies.
MAX_MEMORY_CHARS = 9_500
# Claude Code runs so many hooks for one start, side by side. The first to come serves them all.
PARTS = 4
SAME_START_SECONDS = 30


def run(event: Event) -> None:
    this_start = storage.name_for(event.installed_for, event.fields)
    with Locked(event.session, event.text("agent_id")) as state:
        last_start, at, parts = state.start
        is_recent = this_start == last_start and time.time() - at < SAME_START_SECONDS
        # A hook without a number is one of version 0.1.0, which prepares one page only.
        if is_recent and parts[0] and event.part not in parts:
            parts.append(event.part)
            return event.answer("SessionStart", reports.hand_out(state))
        # Imported late, since the other three have no use for it.
        from memoryportal.client.hooks.visit import Visit

        visit = Visit(event, state)
        visit.serve(hooks=PARTS if event.part and not event.is_borrowed else 1)
        state.start = (this_start, time.time(), [event.part])
        event.answer("SessionStart", reports.hand_out(state), to_person=visit.notice)
    return visit.catch_up()
