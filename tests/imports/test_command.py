"""memoryctl import against a real portal."""

import json

import pytest

from memoryportal.client.imports import batches
from memoryportal.client.portal import Portal
from memoryportal.client.transport import Response
from memoryportal.vault.note_file import NoteFile, render
from tests.client.laptop import Laptop, login
from tests.client.recorder import Recorder

pytestmark = [pytest.mark.live, pytest.mark.sweep]


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path)


def test_nothing_is_stored_before_a_yes(portal, laptop):
    agent = portal.new_team().agent
    laptop.write({"CLAUDE.md": "## Never\n- Force-push\n", "AGENTS.md": "- ş".encode("cp1254")})
    command = ("import", ".", "--scope", "workspace")

    declined = laptop.memoryctl(*command, stdin="n\n", **login(agent))
    assert declined.returncode == 1 and agent.get("notes")["count"] == 0
    assert "Never\n     2  Force-push" in declined.stdout
    assert "AGENTS.md: It is not UTF-8" in declined.stdout

    assert "Imported 1." in laptop.memoryctl(*command, stdin="y\n", **login(agent)).stdout
    [note] = agent.get("notes")["results"]
    assert (note["section"], note["text"]) == ("Never", "Force-push")


def test_a_thousand_exported_notes_imported_twice_are_the_same_thousand(portal, laptop):
    admin = portal.new_team().admin
    notes = [
        NoteFile(
            id=number,
            workspace="elsewhere",
            text=f"Region {number} uses C{'#' if number % 2 else '++'}",
            kind="fact",
            scope="workspace" if number % 10 else "personal",
            pinned=number % 7 == 0,
            # Pairs that point at each other, from the first batch to the last.
            related=(f"n{999 - number}",) if number in (0, 1, 998, 999) else (),
        )
        for number in range(1_000)
    ]
    laptop.write({f"notes/n{note.id}.md": render(note) for note in notes})

    def run():
        done = laptop.memoryctl("import", ".", "--yes", **login(admin))
        assert done.returncode == 0, done.stdout + done.stderr
        return done, admin.get("notes", status="all", limit=1_000)

    first, stored = run()
    assert "Notes: 1000 of 1000" in first.stderr
    assert {(n["text"], n["scope"], n["pinned"]) for n in stored["results"]} == {
        (note.text, note.scope, note.pinned) for note in notes
    }
    texts = {note["id"]: note["text"] for note in stored["results"]}
    assert {
        (note["text"], texts[link["note"]]) for note in stored["results"] for link in note["links"]
    } == {(note.text, notes[999 - note.id].text) for note in notes if note.related}
    assert run()[1] == stored


def test_a_synced_vault_gives_its_notes_and_none_of_its_generated_files(portal, laptop):
    old, new = portal.new_team(), portal.new_team()
    old.agent.add("Active since before the pin", kind="rule")
    pin = old.admin.add("Rule: use C#", kind="rule", topic="Languages")
    old.agent.add("Rule: use C++", kind="decision", rationale="Speed", links=[pin["id"]])
    vault = str(laptop.folder / "vault")
    assert laptop.memoryctl("vault", "sync", vault, **login(old.agent)).returncode == 0
    assert laptop.memoryctl("import", vault, "--yes", **login(new.admin)).returncode == 0

    def notes(team):
        kept = ("text", "kind", "topic", "scope", "pinned", "rationale", "status")
        listed = team.admin.get("notes", status="all")["results"]
        return {(*map(note.get, kept), len(note["links"])) for note in listed}

    assert notes(new) == notes(old)


class InProcess(Portal):
    """The real API through Django's test client, where a test can set the write rate."""

    def __init__(self, api):
        self.api = api

    def request(self, method, path, body, **options):
        answer = self.api.send(method, path.removeprefix("/api/v1/"), json.loads(body))
        headers = {name.lower(): value for name, value in answer.items()}
        return Response(answer.status_code, headers, answer.content)


def test_the_write_rate_delays_an_import_and_does_not_stop_it(cast, settings, monkeypatch):
    settings.WRITE_RATE, waits = 2, []

    def let_time_pass(seconds):
        waits.append(seconds)
        settings.WRITE_RATE += 1

    monkeypatch.setattr("time.sleep", let_time_pass)
    client = InProcess(cast.agent)
    plan = batches.preview(client, {"AGENTS.md": "".join(f"- Rule {n}\n" for n in range(51))})
    assert [receipt["outcome"] for _, receipt in batches.store(client, plan)] == ["created"] * 51
    assert len(waits) == 1


def test_a_typed_import_may_name_a_portal_that_hooks_may_not(portal, laptop):
    agent = portal.new_team().agent
    with Recorder() as other:
        laptop.install(other)
    laptop.write({"notes.md": "Use tabs."})
    assert "Imported 1." in laptop.memoryctl("import", "notes.md", "--yes", **login(agent)).stdout
    assert "never set up" in laptop.hook("sessionstart", environment=login(agent))["systemMessage"]
