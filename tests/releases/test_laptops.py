"""A machine and a repository that a release set up, with today's portal and today's client."""

import pytest

from tests.client.laptop import Laptop
from tests.releases.opening import CLIENT, releases

pytestmark = pytest.mark.live

RULE = "Never deploy on a Friday."


@pytest.fixture
def team(portal):
    team = portal.new_team()
    team.admin.add(RULE)
    return team


@pytest.fixture(params=releases(), ids=lambda folder: folder.name)
def laptop(request, tmp_path, team):
    laptop = Laptop(tmp_path / "ada")
    laptop.write({"AGENTS.md": "# Ours\n"})
    laptop.today, laptop.program = laptop.program, [laptop.program[0], "-I", request.param / CLIENT]
    laptop.install(team.agent)
    laptop.commit()
    return laptop


def started(laptop, client, **fields):
    return "".join(laptop.fire("SessionStart", client, source="startup", **fields))


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_untouched_it_gets_memory(laptop, client):
    assert started(laptop, client).count(RULE) == 1
    assert laptop.memoryctl("doctor").returncode == 0


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_its_hooks_work_with_a_client_that_another_repository_renewed(laptop, team, client):
    laptop.program = laptop.today
    laptop.install(team.agent, cwd=laptop.new_repository("other"))
    assert started(laptop, client).count(RULE) == 1


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_the_next_setup_gives_it_the_new_hooks_and_keeps_no_old_one(laptop, team, client):
    laptop.program = laptop.today
    assert laptop.memoryctl("setup", "--yes").returncode == 0
    assert started(laptop, client).count(RULE) == 1
    team.admin.add("Reviews take a day.")
    assert "Reviews take" in laptop.fire("UserPromptSubmit", client, prompt="Go on.")[0]
    assert laptop.read("AGENTS.md").count("## Team memory") == 1
    assert not (laptop.repository / "CLAUDE.md").exists()


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_it_gets_memory_once_from_a_repository_that_a_teammate_renewed(
    laptop, tmp_path, team, client
):
    teammate = Laptop(tmp_path / "bo")
    teammate.install(team.admin_agent, cwd=laptop.repository)
    assert started(laptop, client).count(RULE) == 1
    assert laptop.fire("UserPromptSubmit", client, prompt="Go on.") == []
