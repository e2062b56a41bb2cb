"""The tools, called as the server calls them. The wire is tested with the official clients."""

import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from memoryportal.mcp import dispatch
from memoryportal.mcp.models import Greeting
from memoryportal.mcp.texts import NOT_GREETED
from memoryportal.mcp.visits import Visit
from memoryportal.workspaces import tokens
from notes.recall.usage import roll_up_runs
from tests.support.made_up import password


def conversation(api, *, thread="", session="", project=""):
    def call(name, *, fails=False, **arguments):
        visit = Visit(tokens.from_header(f"Bearer {api.token}"), thread, session, project)
        result = dispatch.call(visit, name, arguments)
        assert (result.is_error, result.structured_content) == (fails, None), result.content
        return result.content[0].text

    return call


def run_id(text):
    return int(re.search(r"run id is (\d+)", text)[1])


@pytest.fixture
def call(cast):
    call = conversation(cast.agent, session="s", project="api")
    call("whoami")
    return call


def test_the_definitions_are_few_and_short():
    tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in dispatch.definitions()]
    assert [tool["name"] for tool in tools] == [
        *("whoami", "recall", "search", "open", "remember", "update", "forget"),
        *("rules_for", "decline_setup"),
    ]
    assert all(tool["description"] for tool in tools)
    assert len(json.dumps(tools)) < 6_500


def test_whoami_says_who_and_ends_with_the_skeleton(cast):
    pin = cast.pin("Use pnpm", project="api")
    text = conversation(cast.agent, project="api")("whoami")
    assert text.startswith("You act for owner (member) in the workspace team, project api.")
    assert text.endswith(cast.agent.get("skeleton", project="api").json()["context"])
    roll_up_runs()
    assert cast.agent.note(pin)["run_count"] == 1


@pytest.mark.parametrize("key", ["thread", "session"])
def test_each_conversation_is_warned_until_it_calls_whoami(cast, key):
    first, second = (conversation(cast.agent, **{key: name}) for name in "ab")
    assert first("search", query="x").startswith(NOT_GREETED)
    assert first("open", id=1, fails=True).startswith(NOT_GREETED)
    first("whoami")
    assert NOT_GREETED not in first("search", query="x") + first("open", id="x", fails=True)
    assert NOT_GREETED in second("search", query="x")
    assert NOT_GREETED in conversation(cast.teammate.agent, **{key: "a"})("search", query="x")


def test_with_no_session_the_token_counts_for_a_while_and_the_run_id_for_good(cast):
    call = conversation(cast.agent)
    run = run_id(call("whoami"))
    assert NOT_GREETED not in call("search", query="x")
    Greeting.objects.update(at=timezone.now() - timedelta(hours=3))
    assert NOT_GREETED in call("search", query="x")
    assert NOT_GREETED not in call("search", query="x", run=run)
    assert "not one of yours" in conversation(cast.teammate.agent)("recall", run=run, fails=True)


def test_whoami_joins_the_run_that_a_hook_started(cast):
    run = cast.agent.run(project="web")["id"]
    text = conversation(cast.agent)("whoami", run=run)
    assert run_id(text) == run and "project web" in text


def test_a_note_is_remembered_updated_opened_and_forgotten(cast, call):
    said = call("remember", text="Port 5432", scope="project", kind="Bilgi", topic=None)
    note_id = int(re.search(r"Outcome: created. Note #(\d+): active", said)[1])
    assert cast.agent.note(note_id)["project"] == "api"
    assert "version 2" in call("update", id=note_id, text="Port 5433", version=1)
    assert "(outdated)" in call("update", id=note_id, text="Port 1", version=1, fails=True)
    for text in (call("open", id=note_id), call("recall"), call("search", query="port")):
        assert f"- [#{note_id} fact] Port 5433" in text
    assert "archived" in call("forget", id=note_id)
    assert call("search", query="port") == "No active note matches."


def test_the_default_project_does_not_make_a_note_shared(cast, call):
    assert "personal" in call("remember", text="I like short answers")


def test_what_was_recalled_is_no_confirmation(cast, call):
    cast.teammate.agent.add("Recalled")
    call("recall")
    cast.teammate.agent.add("Found alone")
    assert "provisional" in call("remember", text="Recalled", scope="workspace")
    assert "confirmed" in call("remember", text="Found alone", scope="workspace")


def test_the_gates_rules_hold_here_too(cast, call, settings):
    pin, hidden = cast.pin("Use pnpm"), cast.teammate.agent.add("Walrus", scope="personal")
    for tool in ("update", "forget"):
        assert "(pinned)" in call(tool, id=pin, fails=True)
    for tool in ("open", "update", "forget"):
        assert call(tool, id=hidden, fails=True) == call(tool, id=987654, fails=True)
    assert "Walrus" not in call("search", query="walrus") + call("recall") + call("whoami")
    assert "(too_long)" in call("remember", text="x" * 501, fails=True)
    settings.WRITE_RATE = 1
    call("remember", text="One")
    assert "(rate_limited)" in call("remember", text="Two", fails=True)
    assert "Use pnpm" in call("recall")


def test_a_person_token_has_only_an_agents_rights_here(cast):
    assert "(pinned)" in conversation(cast.admin.by_hand)("forget", id=cast.pin("Mine"), fails=True)


def test_a_full_memory_says_what_could_be_updated(cast, call):
    cast.configure(max_notes=1)
    note_id = cast.agent.add("Backups run nightly")
    text = call("remember", text="Backups run hourly", scope="workspace", fails=True)
    assert "(memory_full)" in text and f"#{note_id}, version 1] Backups run nightly" in text


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("remember", {}, "text: Field required"),
        ("remember", {"text": "a\x00"}, "NUL"),
        ("remember", {"text": "x", "pinned": True}, "unknown"),
        ("remember", {"text": "x", "scope": f"password={password()}"}, "scope"),
        ("remember", {"text": f"password={password()}"}, "(secret)"),
        ("open", {"id": 10**30}, "id"),
        ("search", {"query": "x", "topic": "a\x00"}, "topic"),
        ("whoami", {"project": "nowhere"}, "api, web"),
        ("nothing", {}, "no such tool"),
    ],
)
def test_bad_input_is_an_error_that_names_its_cause_and_quotes_nothing(
    call, tool, arguments, cause
):
    text = call(tool, fails=True, **arguments)
    assert cause in text and password() not in text


def test_touching_a_resource_appends_its_rules_and_its_projects(cast, call):
    cast.pin("Never close this card", kind="rule", resources=["card:WEB-1"])
    cast.pin("Web ships on Tuesdays", kind="rule", project="web")
    cast.agent.send("PUT", "resources/card:WEB-1", {"project": "web"})
    said = call("remember", text="It is blocked", kind="fact", resources=["card:WEB-1"])
    note_id = int(re.search(r"#(\d+)", said)[1])
    touched = [said, *(call(tool, id=note_id) for tool in ("open", "update", "forget"))]
    for text in (*touched, call("rules_for", resource="card:WEB-1")):
        rules = text.split("Rules for card:WEB-1:\n")[1]
        assert re.findall(r"\] (.*)", rules) == ["Web ships on Tuesdays", "Never close this card"]


def test_set_up_is_offered_once_for_each_person_and_repository(cast, call):
    def offered(repository, call=call, **arguments):
        return "memoryctl" in call("whoami", repository=repository, **arguments)

    assert not offered("https://example.com/team/api.git", set_up=True)
    assert offered("https://user:token@example.com/team/api.git")
    assert not offered("git@example.com:team/api")
    assert offered("git@example.com:team/api", conversation(cast.teammate.agent))
    call("decline_setup", repository="/home/me/one")
    assert not offered("/home/me/one/") and offered("/home/me/two")
    call("decline_setup")
    assert not offered("/home/me/three")


def test_naming_a_project_later_in_a_thread_moves_the_conversation_there(cast):
    cast.pin("The api's rule", project="api")
    call = conversation(cast.agent, thread="t")
    call("whoami")
    call("whoami", project="api")
    assert "The api's rule" in call("recall")


def test_paths_and_an_end_are_set_seen_and_taken_away(cast, call):
    said = call("remember", text="Use Vite", paths=["web/**"], expires_at="2999-01-31")
    assert "(for `web/**`), until 2999-01-31 23:59 UTC" in said
    note_id = cast.agent.results("notes")[0]["id"]
    assert "Use Vite" not in call("recall")
    assert "Use Vite" in call("recall", paths=["web/a.ts"])
    call("update", id=note_id, kind="rule")
    assert cast.agent.note(note_id)["expires_at"] == "2999-01-31T23:59:59Z"
    call("update", id=note_id, paths=[], expires_at=None)
    note = cast.agent.note(note_id)
    assert (note["paths"], note["expires_at"]) == ([], None)
    assert "in the past" in call("update", id=note_id, expires_at="2001-01-01", fails=True)


def test_a_found_part_comes_with_the_rest_of_its_item(cast, call):
    item = "Never page the " + "very " * 110 + "patient walrus at night. Wait until morning."
    files = [{"path": "AGENTS.md", "text": f"## On call\n- {item}\n- Drink tea"}]
    cast.agent.post(
        "imports/notes", notes=cast.agent.post("imports/preview", files=files).json()["new"]
    )
    found = call("search", query="walrus")
    assert found.index("On call: Never page") < found.index("walrus") and "tea" not in found
