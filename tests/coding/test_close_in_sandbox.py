"""The close skill in Codex's sandbox, where Git's folder and the home folder are read-only."""

import re

import pytest

from memoryportal.client.project.names import RUNS, STATE
from tests.client.recorder import Recorder

# The test's folders lie under /tmp, which the sandbox would otherwise leave writable.
SANDBOX = ("--sandbox", "workspace-write", "-c", "sandbox_workspace_write.exclude_slash_tmp=true")


@pytest.fixture
def recorder(laptop):
    (laptop.home / ".gitconfig").write_text("[user]\nname = Ada\nemail = ada@example.com\n")
    with Recorder() as server:
        server.scripts["log"] = lambda handler: handler.answer(201, {"commit": ""})
        laptop.install(server, "--client", "codex", "--tier", "basic")
        laptop.commit()
        yield server


@pytest.fixture
def close(laptop, recorder):
    """The skill's command for Codex, up to its files."""
    skill = laptop.read(".agents/skills/memory-close/SKILL.md")
    return re.search(r"`(sh -c .*) -- FILE\.\.\.`", skill)[1]


def in_sandbox(codex, *commands, **options):
    steps = [codex.shell(command, **options) for command in commands]
    return codex.ask("Wrap up.", *steps, flags=SANDBOX).results


def test_the_skills_commands_commit_and_reach_the_portal(codex, laptop, recorder, close):
    results = in_sandbox(
        codex,
        "~/.memoryportal/memoryctl project init",
        'echo code > job; echo Checked. > "$TMPDIR/report.md"',
        f"{close} --report '{codex.environment['TMPDIR']}/report.md' -- job",
    )
    assert '"exit_code":0' in results[0] and f"Created {STATE}" in results[0]
    assert "The entry is in memory's log." in results[2]
    assert laptop.git("status", "--porcelain") == ""
    assert RUNS in laptop.git("show", "--name-only")
    [entry] = recorder.bodies("log")
    assert entry["commit"] == laptop.git("rev-parse", "HEAD").strip()


def test_everything_else_stays_in_the_sandbox(codex, laptop, close):
    results = in_sandbox(codex, "git commit --allow-empty -m Work", f"{close}; touch ~/out")
    assert ["Read-only file system" in result for result in results] == [True, True]
    assert laptop.git("rev-list", "--count", "HEAD") == "1\n"
    assert not (laptop.home / "out").exists()


def test_a_worktree_is_closed(codex, laptop, close):
    laptop.git("worktree", "add", "-q", "feature")
    [result] = in_sandbox(codex, close, workdir=str(laptop.repository / "feature"))
    assert "Committed" in result


def test_another_repository_is_closed_only_once_a_person_made_it_known(codex, laptop, close):
    other = laptop.new_repository("api/other")
    in_sandbox(codex, "~/.memoryportal/memoryctl project init", workdir=str(other))
    assert "Nothing was closed" in in_sandbox(codex, close, workdir=str(other))[0]
    laptop.memoryctl("project", "init", cwd=other)
    assert "Committed" in in_sandbox(codex, close, workdir=str(other))[0]
