"""A project for chosen members. `tests/test_privacy.py` visits every route as the others."""

import pytest
from django.core.management import call_command

from memoryportal.projects.actions import restrict_project
from memoryportal.workspaces import actions
from notes.deletion import delete_permanently
from notes.sharing import move_note
from tests.support.cast import refusal, run_jobs
from tests.support.forms import Admin
from tests.vault.desk import Desk


def restrict(cast):
    """To the owner and the admin. The teammate and the superuser, an admin, are left out."""
    restrict_project(cast.admin.actor, "api", [cast.admin.member_id, cast.owner.member_id])


def test_the_form_restricts_and_opens_again(cast, admin):
    cast.agent.add("Secret", project="api")
    page = f"workspaces/project/{cast.admin.actor.project('api').pk}/change/"
    refused = admin.save(page, restricted="on", members=[cast.owner.member_id])
    assert "at least one admin" in refused.text and cast.teammate.agent.texts() == ["Secret"]
    admin.save(page, restricted="on")
    assert [p.agent.texts() for p in (cast.admin, cast.owner, cast.superuser)] == [
        ["Secret"],
        [],
        [],
    ]
    assert "<del>Everyone</del> → <ins>admin</ins>" in admin.get("workspaces/change/").text
    admin.save(page, restricted="")
    assert cast.teammate.agent.texts() == ["Secret"]


def test_to_the_others_it_is_like_a_project_that_does_not_exist(cast):
    restrict(cast)
    by_hand, project = cast.superuser.by_hand, cast.admin.actor.project("api").pk

    def answers(slug, pk):
        responses = [
            by_hand.post("runs", project=slug),
            by_hand.post("notes", text="New", project=slug),
            by_hand.get("notes", project=slug),
            by_hand.get(f"projects/{slug}/card"),
            by_hand.get(f"projects/{slug}/log"),
            cast.superuser.api("integration").post(
                "cards/c/events", type="comment", id=1, author="owner", text="Hi", project=slug
            ),
            Admin(cast.superuser).get(f"workspaces/project/{pk}/change/"),
        ]
        return [(response.status_code, response.content) for response in responses]

    assert answers("api", project) == answers("never", 987654)
    assert all(status >= 400 for status, _content in answers("api", project))


def test_its_pins_hold_no_note_that_others_see(cast, scripted):
    scripted.contradict("Use pnpm", "Use npm")
    pin = cast.pin("Use pnpm", project="api")
    shared = cast.teammate.agent.add("Use npm", kind="rule")
    personal = [p.agent.add("Use npm", scope="personal") for p in (cast.owner, cast.teammate)]
    run_jobs()
    assert cast.agent.status(shared) == "conflicted"
    restrict(cast)
    run_jobs()
    assert cast.agent.status(shared) == cast.teammate.agent.status(personal[1]) == "active"
    assert cast.agent.status(personal[0]) == "conflicted"
    assert refusal(cast.agent.post("notes", text="No", scope="workspace", conflicts_with=pin))
    restrict_project(cast.admin.actor, "api", None)
    run_jobs()
    assert cast.agent.status(shared) == "conflicted"


@pytest.mark.parametrize("writer", ["agent", "person"])
def test_its_conflict_with_a_workspace_pin_is_for_its_members_alone(cast, scripted, writer):
    other = cast.superuser.agent
    restrict(cast)
    scripted.contradict("Use pnpm", "Use npm")
    note = (cast.agent.add if writer == "agent" else cast.pin)("Use npm", project="api")
    run_jobs()
    pin = cast.pin("Use pnpm")
    run_jobs()
    assert len(cast.admin.agent.results("conflicts")) == 1
    assert [told["note"] for told in cast.admin.agent.results("notifications")] == [note]
    assert other.results("conflicts") == other.results("notifications") == []
    delete_permanently(cast.admin.actor, note)
    assert (other.note(pin)["flagged"], other.events(pin)) == (False, ["created"])


@pytest.mark.parametrize("how", ["restricted", "moved"])
def test_a_note_that_becomes_hidden_leaves_vaults_runs_and_bells(cast, own_home, tmp_path, how):
    other, pin = cast.superuser, cast.pin("A pin")
    project = "api" if how == "restricted" else "web"
    ids = [
        cast.agent.add("Hidden fact", kind="fact", project=project),
        cast.agent.add("Hidden held", project=project, conflicts_with=pin),
    ]
    vault, run = Desk(tmp_path.resolve() / "vault", other), other.agent.run(project=project)
    vault.sync()
    assert other.agent.results("notifications") and "Hidden fact" in run["context"]
    restrict(cast)
    for note_id in ids:
        move_note(cast.admin.actor, note_id, project="api")
    vault.sync()
    files = "".join(path.read_text() for path in vault.root.rglob("*.md"))
    assert "A pin" in files and "Hidden" not in files
    assert other.agent.results("notifications") == []
    assert other.agent.post(f"runs/{run['id']}/recall").json()["withdrawn"] == ids[:1]


def test_its_notes_open_no_topic_and_its_resources_stay(cast):
    restrict(cast)
    assert cast.agent.submit("A note", project="api", topic="Takeover")["note"]["topic"] == "Inbox"
    cast.agent.send("PUT", "resources/card:1", {"project": "api"})
    moved = cast.superuser.by_hand.send("PUT", "resources/card:1", {"project": "web"})
    assert refusal(moved) == (403, "forbidden")


def test_a_member_who_comes_back_starts_without_it(cast):
    cast.agent.add("Secret", project="api")
    restrict(cast)
    actions.remove_member(cast.owner.member)
    actions.add_member(cast.workspace, cast.owner.user)
    assert cast.owner.api("agent").texts() == []


def test_the_operator_hands_over_one_whose_last_admin_has_left(cast):
    cast.agent.add("Secret", project="api")
    heir = cast.superuser
    restrict(cast)
    actions.remove_member(cast.admin.member)
    call_command("restrictproject", "api", "--workspace", "team", "--to", "superuser")
    assert (heir.agent.texts(), cast.agent.texts()) == (["Secret"], [])
