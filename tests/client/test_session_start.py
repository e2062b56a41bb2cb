"""A session's start without a copy of memory. The recorder is a portal that gives none."""

import shutil
import time

import pytest

from memoryportal.client.commands.hook import HOOKS
from memoryportal.client.project.names import STATE
from memoryportal.client.vault import offline
from tests.client.laptop import login


def never_answer(handler):
    handler.server.closing.wait()


def drip(handler):
    handler.wfile.write(b"HTTP/1.1 201 Created\r\nContent-Length: 99999\r\n\r\n")
    while not handler.server.closing.wait(0.1):
        handler.wfile.write(b" ")


FAILURES = {
    "never answers": never_answer,
    "drips bytes": drip,
    "hangs up": lambda handler: None,
    "refuses the token": lambda handler: handler.refuse(401, "unauthenticated"),
    "shows a login page": lambda handler: handler.answer(200, b"<html>"),
    "sends too much": lambda handler: handler.answer(201, {"id": 1, "context": "x" * 20_000}),
}


@pytest.mark.parametrize(("client", "name"), [("claude", "Claude Code"), ("codex", "Codex")])
def test_a_session_gets_its_projects_memory_and_its_run_id(laptop, portal, client, name):
    laptop.install(portal)
    (subfolder := laptop.repository / "src").mkdir()
    output = laptop.hook("sessionstart", client, cwd=subfolder)
    context = output["hookSpecificOutput"]["additionalContext"]
    assert output == {
        "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}
    }
    assert "run=41" in context
    assert context.endswith("<memory>Notes of api.</memory>")
    [sent] = portal.bodies("runs")
    assert (sent["client"], sent["session"]) == (name, "s1")


def test_cursor_gets_memory_once_although_it_runs_claude_codes_hook_too(laptop, portal):
    cursor = {
        "cursor_version": "3",
        "workspace_roots": [str(laptop.repository)],
        "cwd": laptop.home,
    }
    laptop.install(portal, "--client", "claude")
    assert "Notes of api." in laptop.hook("sessionstart", **cursor)["additional_context"]
    laptop.install(portal, "--client", "cursor")
    assert laptop.hook("sessionstart", **cursor) is None
    assert list(laptop.hook("sessionstart", "cursor", **cursor)) == ["additional_context"]


@pytest.mark.parametrize("failure", FAILURES)
def test_the_hook_says_that_memory_is_unavailable_when_the_server(failure, laptop, portal):
    laptop.install(portal)
    portal.scripts["runs"] = FAILURES[failure]
    assert laptop.start().startswith("Memory is unavailable")


def test_notes_full_of_emoji_stay_under_the_cap_as_agents_count_it(laptop, portal):
    def fill(handler):
        handler.answer(201, {"id": 1, "context": "🙂" * portal.requests[-1].body["max_chars"]})

    laptop.install(portal)
    laptop.write({STATE: "# State"})
    portal.scripts["runs"] = fill
    assert 9_000 < len(laptop.start().encode("utf-16-le")) // 2 < 10_000


def test_the_hook_points_to_a_state_file_with_the_portal_up_or_down(laptop, portal):
    laptop.install(portal)
    assert STATE not in laptop.start()
    laptop.write({STATE: "# State"})
    assert STATE in laptop.start(cwd=laptop.repository / "docs")
    portal.fail("runs")
    assert STATE in laptop.start()


@pytest.mark.parametrize(
    ("failure", "from_the_vault"),
    [("never answers", True), ("hangs up", True), ("refuses the token", False)],
)
def test_the_vaults_core_stands_in_for_a_portal_that_is_down(
    laptop, portal, monkeypatch, failure, from_the_vault
):
    laptop.install(portal)
    core = "".join(f"- Rule {number} 🙂\n" for number in range(2_000))
    laptop.write({STATE: "# State", "../vault/core/MEMORY.md": core})
    with monkeypatch.context() as patch:
        three_days_ago = time.time() - 3 * 86_400
        patch.setenv("HOME", str(laptop.home))
        patch.setattr(time, "time", lambda: three_days_ago)
        offline.remember(portal.url, "acme", laptop.folder / "vault")
    portal.scripts["runs"] = FAILURES[failure]
    context = laptop.start()
    assert ("Rule 1 " in context, "3 days ago" in context) == (from_the_vault, from_the_vault)
    assert STATE in context
    assert len(context.encode("utf-16-le")) // 2 < 10_000


def test_repositories_of_one_name_differ_and_a_worktree_shares_its_parents_project(laptop, portal):
    laptop.commit()
    laptop.git("worktree", "add", "-q", "../feature")
    namesake = laptop.new_repository("elsewhere/api")
    laptop.install(portal)
    laptop.install(portal, "--project", "billing", cwd=namesake)
    for folder in (laptop.repository, namesake, laptop.folder / "feature"):
        laptop.start(cwd=folder)
    assert [body["project"] for body in portal.bodies("runs")] == ["api", "billing", "api"]


def test_the_environment_alone_is_enough(laptop, portal):
    done = laptop.memoryctl("hook", "session-start", **login(portal))
    assert "Notes of None." in done.stdout


@pytest.mark.parametrize("hook", [*HOOKS, "--unknown"])
@pytest.mark.parametrize("stdin", ["[1", '{"cwd": "\\u0000", "transcript_path": "x"}'])
def test_a_hook_exits_0_on_any_input(laptop, hook, stdin):
    assert laptop.memoryctl("hook", hook, "--client", "new", stdin=stdin).returncode == 0


def test_a_hook_exits_0_with_closed_streams(laptop, portal):
    script = '"$@" hook session-start <&- >&- 2>&-'
    assert laptop.run("sh", "-c", script, "sh", *laptop.program, **login(portal)).returncode == 0


def test_hooks_exit_0_when_the_persons_files_are_damaged(laptop, portal):
    laptop.install(portal, "--tier", "full", "--send-messages")
    shutil.copy(laptop.own / "consents.json", laptop.own / "outbox")
    assert laptop.hook("sessionend", transcript_path="a.jsonl") is None
    (laptop.own / "credentials.json").write_text("{")
    assert "no token" in laptop.hook("sessionstart")["systemMessage"]
