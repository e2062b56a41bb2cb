"""From a correction in the real Claude Code to the next session, with the real models."""

import pytest

from tests.coding.front_ends import stream_to_claude
from tests.support.portal import wait_until

pytestmark = [pytest.mark.live, pytest.mark.model]


def test_a_correction_enters_the_next_session_until_it_is_taken_back(claude, laptop, live_portal):
    agent = live_portal.new_team().agent
    live_portal.switch_learning_on()
    laptop.install(agent, "--client", "claude", "--tier", "full", "--send-messages")

    def type_and_wait(text, status):
        stream_to_claude(claude, "claude-vscode", (text, {}))
        wait_until(lambda: agent.get("notes", status=status)["count"], f"a note is {status}")

    type_and_wait("why requests again? we use httpx here", "active")
    assert "We use httpx here." in claude.ask("Add a health check").last
    type_and_wait("forget what I said about httpx", "archived")
    assert "httpx" not in claude.ask("Add another").last
