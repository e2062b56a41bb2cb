"""What reaches the model from a real portal, through the real Claude Code and Codex."""

import json
import re

import pytest

from tests.client.laptop import login
from tests.support.line import Line

pytestmark = pytest.mark.live

RULE, FOR_WEB = "Never deploy on a Friday.", "Indent with tabs."
OLD = "Invoices are numbered by month, and the counter starts again each January."


@pytest.fixture
def team(portal):
    team = portal.new_team()
    team.rule = team.admin.add(RULE)["id"]
    team.admin.add(FOR_WEB, paths=["web/**/*.ts"])
    return team


@pytest.fixture
def line(team, laptop):
    laptop.write({"web/app/main.ts": "export {}\n", "api/views.py": "pass\n"})
    with Line(team.agent) as line:
        laptop.install(line, "--client", "claude", "--client", "codex")
        yield line


def import_files(laptop, team, files):
    # This portal has no model to check imported notes against pins.
    for note in team.admin.get("notes")["results"]:
        team.admin.post(f"notes/{note['id']}/unpin")
    laptop.write(files)
    assert laptop.memoryctl("import", ".", "--project", "api", "--yes").returncode == 0


def test_memory_arrives_once_through_resumes_and_again_after_compaction(client, line):
    assert client.ask("Hello.").first.count(RULE) == 1
    for _resume in range(3):
        assert client.ask("Go on.", resume=True).last.count(RULE) == 1
    assert client.compact_and_ask("And now?").last.count(RULE) == 1


def test_a_subfolder_is_as_good_as_the_root(client, laptop, line):
    laptop.write({"AGENTS.md": laptop.read("AGENTS.md") + "\nCommits are signed.\n"})
    search = client.memory("search", query="deploy friday")
    session = client.ask("Hello.", search, cwd=laptop.repository / "api")
    assert RULE in session.first and "Commits are signed." in session.first
    assert RULE in session.results[0]


def test_a_subagent_gets_its_parents_notes_and_those_for_what_it_reads(client, line):
    steps = [client.read("web/app/main.ts")]
    session = client.ask("Delegate.", *client.delegate(), subagent_steps=steps)
    assert [session.subagent.count(text) for text in (RULE, FOR_WEB)] == [1, 1]


def test_a_codex_subagent_that_inherits_the_context_is_not_told_again(codex, line):
    assert codex.ask("Delegate.", *codex.delegate("all")).subagent.count(RULE) == 1


def test_with_the_portal_down_the_copy_serves_and_the_tools_work_once_it_is_back(client, line):
    line.cut()
    search = client.memory("search", query="deploy friday")
    session = client.ask("Hello.", search, line.mend, search)
    assert RULE in session.first
    assert "Memory is unavailable" in session.results[0]
    assert RULE in session.results[1]


def test_a_long_text_arrives_whole_and_an_old_note_because_of_the_prompt(
    client, laptop, team, line
):
    team.agent.add(OLD, kind="fact")
    rules = "".join(
        f"- Service {n} is released by its own team, {'so ' * 20}\n" for n in range(400)
    )
    import_files(laptop, team, {"rules/AGENTS.md": rules})
    (laptop.repository / "rules/AGENTS.md").unlink()
    cwd = laptop.repository / "rules"
    begun = client.ask("Hello.", cwd=cwd).last
    given = sorted(map(int, re.findall(r"Service (\d+)", begun)))
    assert given == list(range(len(given))) and len(given) > 300
    assert OLD not in begun
    assert OLD in client.ask("Why is the invoice counter wrong?", resume=True, cwd=cwd).last


@pytest.mark.parametrize("touch", ["read", "create"])
def test_a_paths_rule_arrives_when_its_file_is_touched(client, line, touch):
    name = {"read": "web/app/main.ts", "create": "web/new.ts"}[touch]
    steps = client.read("api/views.py"), getattr(client, touch)(name), client.read(name)
    session = client.ask("Work.", *steps)
    assert [request.text.count(FOR_WEB) for request in session.requests] == [0, 0, 1, 1]


def test_a_pin_and_a_withdrawal_reach_the_next_prompt(client, team, line):
    client.ask("Hello.")
    team.admin.add("Reviews take a day.")
    team.admin.expect("DELETE", f"notes/{team.rule}")
    seen = client.ask("Go on.", resume=True).last
    assert seen.count("Reviews take a day.") == seen.count(f"in force: #{team.rule}.") == 1


def test_files_that_the_client_loads_are_not_given_twice(client, laptop, team, line):
    files = {
        "AGENTS.md": laptop.read("AGENTS.md") + "\n## Git\n\n- Commits are signed.\n",
        "api/AGENTS.md": "- Views stay thin.\n",
        ".claude/rules/python.md": '---\npaths:\n  - "**/*.py"\n---\n\n- Type every function.\n',
    }
    import_files(laptop, team, files)
    seen = client.ask("Work.", client.read("api/views.py")).last
    texts = ("Commits are signed.", "Views stay thin.", "Type every function.")
    assert [seen.count(text) for text in texts] == [1, 1, 1]


def test_search_and_remember_work_headless(client, team, line):
    lesson = "The search index is rebuilt every night."
    remember = client.memory("remember", text=lesson, kind="fact", scope="project")
    session = client.ask("Note it.", remember, client.memory("search", query="search index"))
    assert lesson in session.results[1]
    [note] = team.admin.get("notes", q="search index")["results"]
    assert (note["text"], note["project"]) == (lesson, "api")


def test_a_token_in_the_environment_reaches_the_hooks_and_the_relay(client, laptop, line):
    (laptop.own / "credentials.json").unlink()
    search = client.memory("search", query="deploy friday")
    session = client.ask("Hello.", search, environment=login(line))
    assert RULE in session.first and RULE in session.results[0]


def test_claude_code_has_our_tools_up_front_and_no_memory_of_its_own(claude, laptop, line):
    def offered():
        request = claude.ask("Hello.", environment={"ENABLE_TOOL_SEARCH": "true"}).requests[0]
        tools = [tool["name"] for tool in request.body["tools"] if not tool.get("defer_loading")]
        return "mcp__memoryportal__remember" in tools, "MEMORY.md" in request.text

    assert offered() == (True, False)
    for name in (".claude/settings.json", ".claude/settings.local.json"):
        laptop.write(
            {name: json.dumps(json.loads(laptop.read(name)) | {"autoMemoryEnabled": True})}
        )
    assert offered() == (True, True)
