"""The installed hooks against a real portal, from a session's start to its touched files."""

import json
import re
import stat
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from memoryportal.client.sessions.pages import length
from tests.support.line import Line

pytestmark = pytest.mark.live

RULE, FOR_WEB = "Never deploy on a Friday.", "Indent with tabs."
SLOW_TO_IMPORT = {
    "json",
    "re",
    "typing",
    "pathlib",
    "collections",
    "subprocess",
    "ssl",
    "threading",
}


@pytest.fixture
def team(shared_portal):
    return shared_portal.new_team()


@pytest.fixture
def line(team, laptop):
    team.rule = team.admin.add(RULE)["id"]
    team.for_web = team.admin.add(FOR_WEB, paths=["web/**/*.ts"])["id"]
    laptop.write({"web/app/main.ts": "", "api/views.py": ""})
    with Line(team.agent) as line:
        laptop.install(line)
        yield line


def start(laptop, client="claude", **fields):
    return "".join(laptop.fire("SessionStart", client, **{"source": "startup"} | fields))


def prompt(laptop, text="Go on.", client="claude", **fields):
    return "".join(laptop.fire("UserPromptSubmit", client, prompt=text, **fields))


def read(laptop, name, **fields):
    call = {"tool_name": "Read", "tool_input": {"file_path": str(laptop.repository / name)}}
    events = ("PreToolUse", "PostToolUse")
    return [page for event in events for page in laptop.fire(event, **call, **fields)]


def import_files(laptop, team, files, *, keep=False):
    # This portal has no model to check imported notes against pins.
    for note in (team.rule, team.for_web):
        team.admin.post(f"notes/{note}/unpin")
    laptop.write(files)
    done = laptop.memoryctl("import", "--yes", "--project", "api", *files)
    assert done.returncode == 0, done.stdout + done.stderr
    for name in () if keep else files:
        (laptop.repository / name).unlink()


def rules(count, word="Service"):
    return "".join(
        f"- {word} {n} is released by its own team 🙂, {'so ' * 20}\n" for n in range(count)
    )


def copies(laptop):
    return list(laptop.own.glob("copies/*"))


@pytest.mark.parametrize(("client", "hooks"), [("claude", 4), ("codex", 1)])
def test_a_long_text_arrives_whole_in_as_many_pages_as_the_client_needs(
    laptop, team, line, client, hooks
):
    import_files(laptop, team, {"AGENTS.md": rules(270)})
    pages = laptop.fire("SessionStart", client, source="startup")
    assert len(pages) == hooks
    assert client == "codex" or max(map(length, pages)) < 10_000
    assert sorted(map(int, re.findall(r"Service (\d+)", "".join(pages)))) == list(range(270))


def test_what_the_start_had_no_room_for_comes_with_a_prompt_about_it(laptop, team, line):
    last = "Invoices are numbered by month."
    import_files(laptop, team, {"AGENTS.md": f"{rules(450)}- {last}{' And so on.' * 20}\n"})
    begun = start(laptop)
    assert len(begun) <= 38_000
    assert last not in begun and "more notes were left out" in begun
    assert prompt(laptop, "What is the weather like?") == ""
    assert last in prompt(laptop, "Fix the invoice numbering")
    assert prompt(laptop, "Fix the invoice numbering") == ""


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_a_resumed_session_gets_only_what_changed_and_a_compacted_one_all(
    laptop, team, line, client
):
    run = re.search(r"run=\d+", start(laptop, client))[0]
    assert start(laptop, client, source="resume") == ""
    team.admin.add("Reviews take a day.")
    resumed = start(laptop, client, source="resume")
    assert "Reviews take" in resumed and RULE not in resumed
    compacted = start(laptop, client, source="compact")
    assert run in compacted and RULE in compacted and "Reviews take" in compacted


def test_a_subagent_has_a_start_and_touches_of_its_own(laptop, line):
    start(laptop)
    assert FOR_WEB in read(laptop, "web/app/main.ts")[0]
    agent = {"agent_id": "a1", "agent_type": "general-purpose"}
    assert RULE in "".join(laptop.fire("SubagentStart", **agent))
    assert FOR_WEB in read(laptop, "web/app/main.ts", **agent)[0]


def test_a_paths_note_comes_once_and_for_its_files_only(laptop, line):
    begun = start(laptop)
    assert FOR_WEB not in begun and "`web/**/*.ts`" in begun
    assert read(laptop, "api/views.py") == read(laptop, "../elsewhere/web/main.ts") == []
    assert FOR_WEB in read(laptop, "web/app/main.ts")[0]
    assert read(laptop, "web/app/main.ts") == []
    assert prompt(laptop, "Now change web/app/main.ts") == ""


def test_a_file_with_more_notes_than_one_hook_carries_brings_them_all(laptop, team, line):
    import_files(laptop, team, {"api/AGENTS.md": rules(200)})
    start(laptop)
    pages = read(laptop, "api/views.py")
    assert max(map(length, pages)) < 10_000
    assert "".join(pages).count("Service") == 200


def test_a_session_hears_of_pins_edits_and_withdrawals_at_its_next_prompt(laptop, team, line):
    fact = team.agent.add("Staging is on the blue cluster.", kind="fact")["id"]
    start(laptop)
    team.admin.add("Reviews take a day.")
    team.admin.expect("DELETE", f"notes/{team.rule}")
    team.agent.expect("PATCH", f"notes/{fact}", text="Staging is on the green cluster.")
    news = prompt(laptop)
    assert f"no longer in force: #{team.rule}." in news
    assert "Reviews take a day." in news and "green cluster" in news
    assert prompt(laptop) == ""


def test_what_the_client_loaded_by_itself_is_not_given_again(laptop, team, line):
    import_files(laptop, team, {"CLAUDE.md": "- Commit messages are in English.\n"}, keep=True)
    assert "Commit messages" not in start(laptop, "claude")
    assert "Commit messages" in start(laptop, "codex", session_id="s2")
    assert "Commit messages" in "".join(
        laptop.fire("SubagentStart", agent_id="a1", agent_type="Explore")
    )


@pytest.mark.parametrize("trouble", [{"is_up": False}, {"delay": 1.6}])
def test_the_copy_serves_with_its_age_when_the_portal_is_away_or_slow(laptop, line, trouble):
    vars(line).update(trouble)
    begun = start(laptop)
    assert RULE in begun and "last known to be current" in begun
    assert FOR_WEB in read(laptop, "web/app/main.ts")[0]


def test_a_portal_that_is_always_slow_still_brings_the_copy_up_to_date(laptop, team, line):
    team.admin.add("Reviews take a day.")
    line.delay = 1.6
    start(laptop)
    laptop.wait_for_reports()
    assert "Reviews take a day." in prompt(laptop)


def test_a_note_ends_on_time_while_the_portal_is_away(laptop, team, line):
    end = datetime.now(UTC) + timedelta(seconds=4)
    team.admin.add("The code is frozen.", expires_at=end.isoformat())
    start(laptop)
    line.cut()
    time.sleep(max(end.timestamp() - time.time(), 0))
    assert "frozen" not in start(laptop, session_id="s2")


def test_a_runs_count_is_true_also_for_what_was_given_offline(laptop, shared_portal, team, line):
    def counts():
        roll_up = "import django; django.setup(); import notes.recall.usage as u; u.roll_up_runs()"
        assert shared_portal.run_python("-c", roll_up).returncode == 0
        return [team.admin.get(f"notes/{pk}")["run_count"] for pk in (team.rule, team.for_web)]

    start(laptop)
    laptop.wait_for_reports()
    assert counts() == [1, 0]
    line.cut()
    start(laptop, session_id="s2")
    read(laptop, "web/app/main.ts", session_id="s2")
    line.mend()
    start(laptop, session_id="s2", source="compact")
    laptop.wait_for_reports()
    assert counts() == [2, 1]


def test_prompts_and_file_names_stay_on_the_laptop(laptop, line):
    start(laptop)
    prompt(laptop, "Rename the zebra module")
    read(laptop, "web/app/main.ts")
    laptop.wait_for_reports()
    assert b"runs/sync" in line.overheard
    assert not re.search(rb"zebra|main\.ts", line.overheard)


def test_all_that_is_kept_is_its_owners_alone(laptop, line):
    start(laptop)
    line.cut()
    read(laptop, "web/app/main.ts")
    folders = [laptop.own / name for name in ("copies", "sessions", "reports")]
    kept = [*folders, *(file for folder in folders for file in folder.iterdir())]
    assert len(kept) >= 6
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in kept} == {0}


def test_a_refused_token_drops_the_copy(laptop, shared_portal, team, line):
    start(laptop)
    laptop.wait_for_reports()
    revoke = (
        "import sys, django; django.setup()\n"
        "from memoryportal.workspaces.models import Token\n"
        "Token.objects.filter(member__workspace__slug=sys.argv[1]).delete()"
    )
    assert shared_portal.run_python("-c", revoke, team.slug).returncode == 0
    assert prompt(laptop) == ""
    assert copies(laptop) == read(laptop, "web/app/main.ts") == []
    line.cut()
    assert start(laptop, session_id="s2").startswith("Memory is unavailable")


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old.replace(b"Never", b"Often")])
def test_a_damaged_copy_is_never_served_and_is_rebuilt(laptop, line, damage):
    [copy] = copies(laptop)
    copy.write_bytes(damage(copy.read_bytes()))
    line.cut()
    assert start(laptop).startswith("Memory is unavailable")
    line.mend()
    assert RULE in prompt(laptop)


@pytest.mark.parametrize("hook", ["session-start", "session-prompt", "session-touch"])
def test_hooks_import_nothing_slow(laptop, line, hook):
    start(laptop)
    event = {"session_id": "s1", "prompt": "Go on.", "tool_input": {"command": "cat api/views.py"}}
    program = (sys.executable, "-I", "-S", "-X", "importtime", laptop.own / "client/__main__.py")
    done = laptop.run(*program, "hook", hook, "--client", "claude", stdin=json.dumps(event))
    imported = set(re.findall(r"\| +(\S+)$", done.stderr, re.M))
    assert "memoryportal.client.sessions.state" in imported
    assert not imported & SLOW_TO_IMPORT


def test_uninstalling_takes_the_copy_away(laptop, line):
    start(laptop)
    laptop.wait_for_reports()
    assert laptop.memoryctl("uninstall", "--yes").returncode == 0
    assert copies(laptop) == []
