"""The core, the guides, the check, and what a session gets with the portal away."""

import time

from memoryportal.client import home
from memoryportal.client.repository import Link
from memoryportal.client.setup.texts import SKILLS
from memoryportal.client.vault import check, offline
from memoryportal.formats import vault_layout
from memoryportal.projects.models import Card, LogEntry
from memoryportal.vault.identity import mark_of
from tests.support.cast import refusal

LINK = Link("http://testserver", "team", "api", "hook", [])


def problems(vault):
    return [found.text for found in check.findings(vault.root) if found.level == "PROBLEM"]


def test_the_core_has_pinned_and_confirmed_notes_where_they_apply(cast, vault):
    cast.pin("For everyone, see [[nowhere")
    cast.pin("For the API", project="api")
    cast.pin("For the web", project="web")
    cast.agent.add("Provisional", kind="fact")
    cast.admin.by_hand.post(f"notes/{cast.agent.add('Confirmed', kind='fact')}/confirm")
    assert offline.core_for_session(LINK, 9_000) is None
    vault.sync()
    core = offline.core_for_session(LINK, 9_000)
    assert all(text in core for text in ("For everyone", "For the API", "Confirmed", "I am admin"))
    assert "For the web" not in core and "Provisional" not in core
    assert "Provisional (provisional)" in vault.read("INDEX.md")
    assert problems(vault) == []


def test_a_session_hears_how_old_the_core_is_and_gets_no_more_than_it_asked(cast, vault):
    for number in range(9):
        cast.pin(f"Pin {number} {'😀' * 50} ends")
    vault.sync()
    [login] = home.read(offline.FILE)
    home.put(offline.FILE, login, {"path": str(vault.root), "synced_at": time.time() - 3 * 86_400})
    core = offline.core_for_session(LINK, 1_200)
    assert "last synced 3 days ago" in core and "more lines were left out" in core
    assert len(core.encode("utf-16-le")) <= 2_400 and core.count("Pin ") == core.count(" ends") > 0
    assert offline.core_for_session(LINK._replace(workspace="other"), 9_000) is None
    home.put(offline.FILE, login, "damaged")
    assert offline.core_for_session(LINK, 9_000) is None


def test_over_budget_equal_lines_merge_and_the_rest_is_linked(cast, vault):
    for number in range(12):
        cast.pin(f"Pin {number} {'word ' * 80}ends", kind="fact")
    for text in ("Use C#", "USE C#!", "Use C++"):
        cast.pin(text, kind="rule")
    vault.sync()
    core = vault.read(vault_layout.MEMORY_FILE)
    shown = core.count(" ends → ")
    assert len(core) <= 4_000 and shown == core.count("] Pin ")
    assert f"{12 - shown} more did not fit here. They are in [[INDEX]]." in core
    assert [line.count("[[") for line in core.splitlines() if " C" in line] == [1, 2]
    assert vault.read("INDEX.md").count("] Pin ") == 12


def test_the_vault_carries_its_guides_cards_and_log(cast, vault, note):
    project = cast.admin.actor.project("api")
    Card.objects.create(project=project, purpose="Serves the app")
    LogEntry.objects.create(project=project, member=cast.owner.member, text="Shipped", commit="ab")
    vault.sync()
    assert vault.read("CLAUDE.md") == "@AGENTS.md\n" and "@core/MEMORY.md" in vault.read(
        "AGENTS.md"
    )
    pages = [path.read_text() for path in vault.root.rglob("*.md")]
    assert [sum(skill.steps in page for page in pages) for skill in SKILLS] == [1] * len(SKILLS)
    assert "Serves the app" in vault.read("projects/api.md")
    assert "Serves the app" in vault.read("core/PROJECTS.md")
    assert "Shipped → [[projects/api]]" in vault.read(f"logs/{vault.names('logs')[0]}.md")


def test_the_check_reports_links_budgets_and_piles(cast, vault, note):
    name = vault.path_of(note).stem
    vault.write("Mine.md", f"[[{name.upper()}#Top|x]] [[notes/{name}.md]] `[[code]]` [[gone\\|x]]")
    vault.write(vault_layout.USER_FILE, "x" * 2_001)
    for number in range(21):
        vault.add(f"n{number}", "Text", "topic: Inbox")
    assert problems(vault) == [
        "Mine.md links to [[gone]], which is missing.",
        "core/USER.md has 2001 characters; its budget is 2000.",
        "21 notes are in the Inbox. File them.",
    ]


def test_the_routes_take_a_hidden_note_for_a_missing_one(cast):
    hidden, own = cast.owner.agent.add("Hidden", scope="personal"), cast.pin("Shared")
    admin, write = cast.admin.by_hand, {"workspace": mark_of(cast.workspace), "as_person": True}

    def answers(note_id):
        file = {"path": "notes/a.md", "note": note_id}
        changes = [file, {**file, "content": "Reworded"}]
        links = [{"note": own, "add": [note_id]}, {"note": note_id, "add": [own]}]
        responses = [
            admin.post("vault/files", known=[{**file, "born_here": True}], personal=True),
            admin.post("vault/changes", attempt="1", changes=changes, **write),
            admin.post("vault/links", changes=links, **write),
        ]
        assert {response.status_code for response in responses} == {200}
        bodies = [response.json() for response in responses]
        results = [r | {"note": None} for body in bodies[1:] for r in body["results"]]
        return bodies[0]["write"], bodies[0]["remove"], results

    assert answers(hidden) == answers(987_654)
    assert refusal(cast.agent.post("vault/links", changes=[], **write)) == (403, "forbidden")
    assert refusal(admin.post("vault/links", changes=[], workspace="other")) == (400, "invalid")
