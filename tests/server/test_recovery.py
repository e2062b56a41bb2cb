import os
import signal

import pytest

from tests.support.portal import Portal, wait_until

pytestmark = [pytest.mark.live, pytest.mark.model]


def test_work_waits_for_a_missing_model_and_survives_a_killed_worker(judge, tmp_path):
    with Portal(tmp_path) as without_model:
        team = without_model.new_team()
        team.admin.add("Use pnpm, never npm", kind="rule")
        # The contradiction is first in, and so the last to be checked.
        texts = ["Use npm, never pnpm", "Invoices go out on Mondays", "Write dates in ISO format"]
        texts += ["Close the windows at night", "Keep meetings under half an hour"]
        ids = [team.agent.add(text, kind="rule")["id"] for text in texts]
        wait_until(
            lambda: team.agent.get("status")["model"] == "unavailable", "the model is missed"
        )
        assert team.agent.get("notes", status="checking")["count"] == 5

    with Portal(tmp_path, models=True) as portal:
        agent = type(team.agent)(portal.url, team.agent.token)
        wait_until(
            lambda: agent.get("notes", status="checking")["count"] < 5, "work begins", pause=0.02
        )
        # The leader, the sentinel, and then the process that does the work.
        os.kill(portal.processes("worker")[2], signal.SIGKILL)
        assert agent.get("status")["pending"] > 0
        assert texts[0] not in agent.post("runs")["context"]
        agent.wait_until_idle()
        assert [agent.get(f"notes/{pk}")["status"] for pk in ids] == ["conflicted"] + ["active"] * 4
        assert "worker process died" in portal.log
        assert agent.get("conflicts")["count"] == 1
