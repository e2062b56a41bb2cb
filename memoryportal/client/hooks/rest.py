"""Carries what a touched file brought beyond one hook's share."""

from __future__ import annotations

from memoryportal.client.hooks.event import Event
from memoryportal.client.sessions import reports
from memoryportal.client.sessions.state import Locked


def run(event: Event) -> None:
    with Locked(event.session, event.text("agent_id")) as state:
        event.answer("PostToolUse", reports.hand_out(state))
