"""Gives a session the notes that bear on a prompt, and what has changed since the last one."""

from __future__ import annotations

from memoryportal.client.hooks.event import Event
from memoryportal.client.hooks.visit import Visit
from memoryportal.client.sessions import reports
from memoryportal.client.sessions.state import Locked


def run(event: Event) -> None:
    with Locked(event.session, event.text("agent_id")) as state:
        Visit(event, state).serve_prompt()
        event.answer("UserPromptSubmit", reports.hand_out(state))
