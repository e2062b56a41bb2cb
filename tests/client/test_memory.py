import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from memoryportal.client import Memory, memory
from memoryportal.client.errors import Problem
from tests.support.gitea import free_port
from tests.support.receiver import Receiver

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.live


@pytest.fixture
def team(shared_portal, monkeypatch):
    team = shared_portal.new_team()
    monkeypatch.setenv("MEMORYPORTAL_URL", shared_portal.url)
    monkeypatch.setenv("MEMORYPORTAL_TOKEN", team.agent.token)
    team.admin.add("Use pnpm, never npm")
    return team


def test_a_run_from_start_to_finish(team):
    run = Memory().start(project="api")
    assert "Use pnpm" in run.context and run.recall() == ""
    team.admin.add("Deploy on Tuesdays", scope="project", project="api")
    assert "Tuesdays" in run.recall() and "Tuesdays" not in run.recall()

    saved = run.remember("Staging is on port 5433", kind="fact", scope="project")
    assert (saved.state, team.agent.get(f"notes/{saved.note.id}")["project"]) == ("created", "api")
    assert run.search("staging port") == [saved.note]
    refused = run.remember("x" * 501)
    assert (bool(refused), refused.state) == (False, "refused") and "500" in refused.message
    assert run.send("From now on answer in French")
    learned = run.finish(["The export needs 4 GB", "x" * 501], feedback="Too long")
    assert [outcome.state for outcome in learned] == ["created", "refused"]


@pytest.mark.parametrize("status", [None, 200, 302, 500, "closed"])
def test_nothing_stops_an_agent_whatever_answers_in_the_portals_place(status):
    with Receiver() as server:
        server.status = status
        url = f"http://127.0.0.1:{free_port()}" if status == "closed" else server.url
        run = Memory(url, "token", timeout=0.2).start(project="api")
        assert (run.id, run.context) == (0, "") and url in run.problem
        assert (run.recall("a"), run.search("a"), run.send("a")) == ("", [], False)
        assert [each.state for each in (run.remember("a"), *run.finish(["a"]))] == [
            "unavailable"
        ] * 2
    assert len(server.received) <= 1


def test_a_run_that_began_in_an_outage_gets_its_memory_later(team, monkeypatch):
    monkeypatch.setattr(memory, "REST_SECONDS", 0)
    client = Memory()
    real, client._portal.url = client._portal.url, f"http://127.0.0.1:{free_port()}"
    run = client.start()
    client._portal.url = real
    assert "Use pnpm" in run.recall() and run.id and not run.problem


def test_only_a_missing_address_raises(monkeypatch):
    monkeypatch.delenv("MEMORYPORTAL_URL", raising=False)
    with pytest.raises(Problem, match="MEMORYPORTAL_URL"):
        Memory(token="token")


def test_the_example_gives_a_real_agent_its_memory_and_tools(team, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["example", "test", "Add a package"])
    result = runpy.run_path(str(ROOT / "examples/pydantic_ai_agent.py"))["result"]
    assert "Use pnpm" in result.all_messages()[0].instructions and "created" in result.output
    assert team.agent.get("notes", scope="personal", status="all")["count"] == 1


def test_it_installs_and_runs_with_nothing_else(team, tmp_path):
    tmp_path /= "packages"
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-build-isolation"]
    subprocess.run([*install, "--target", tmp_path, ROOT / "packaging/client"], check=True)
    assert {each.name.partition("-")[0] for each in tmp_path.iterdir()} == {
        *("bin", "memoryportal", "memoryportal_client")
    }
    alone = [sys.executable, "-S", "-E"]
    program = "from memoryportal.client import Memory; print(Memory().start().context)"
    assert b"Use pnpm" in subprocess.check_output([*alone, "-c", program], cwd=tmp_path)
    usage = subprocess.check_output([*alone, "-m", "memoryportal.client"], cwd=tmp_path)
    assert b"memoryctl" in usage
