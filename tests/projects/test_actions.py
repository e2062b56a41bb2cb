"""Naming, renaming and archiving a project."""

import pytest
from django.core.management import call_command

from tests.support.cast import refusal
from tests.support.forms import said
from tests.vault.desk import Desk

PROJECTS = "workspaces/project/"


@pytest.fixture
def api(cast):
    return cast.admin.actor.project("api").pk


@pytest.mark.parametrize(
    ("name", "slug"), [("Ödeme", "odeme"), ("Işık İşleri 2", "isik-isleri-2"), ("C++", "c")]
)
def test_a_slug_is_made_from_the_name_and_works_at_once(cast, admin, name, slug):
    cast.agent.run()
    admin.save(f"{PROJECTS}add/", name=name)
    assert cast.agent.submit("A note", project=slug)["note"]["project"] == slug
    assert name in [project["name"] for project in cast.agent.results("projects")]


def test_the_command_takes_a_name_too(cast):
    call_command("addproject", "Ödeme", "--workspace", "team")
    assert cast.admin.actor.project("odeme").name == "Ödeme"


@pytest.mark.parametrize(("name", "says"), [("API", "has this short name"), ("支払い", "Latin")])
def test_a_name_that_gives_no_free_slug_asks_for_one(admin, name, says):
    answer = admin.save(f"{PROJECTS}add/", name=name)
    assert answer.status_code == 400 and says in answer.text and f'value="{name}"' in answer.text


def test_a_former_slug_works_at_every_entrance(cast, admin, api, own_home, tmp_path):
    note_id = cast.agent.add("Old note", project="api")
    vault = Desk(tmp_path.resolve() / "vault", cast.admin)
    vault.sync()
    admin.save(f"{PROJECTS}{api}/change/", name="Gateway", slug="gateway")
    vault.edit(note_id, "Old note", "Edited note")
    vault.add("new", "From a file", "project: api")
    assert vault.sync() == 0 and "project: gateway" in vault.path_of(note_id).read_text()
    assert cast.agent.texts(project="API") == ["From a file", "Edited note"]
    assert "Edited note" in cast.agent.context(project="api")
    assert cast.agent.get("projects/api/card").json()["project"] == "gateway"
    event = {"type": "comment", "id": "1", "author": "owner", "text": "Hi", "project": "api"}
    assert cast.admin.api("integration").post("cards/c/events", **event).status_code == 202
    assert admin.save(f"{PROJECTS}add/", name="api").status_code == 400


def test_archiving_takes_the_notes_along_and_restoring_brings_back_just_those(cast, admin, api):
    pin = cast.pin("Use pnpm", project="api")
    held = cast.agent.add("Use npm", project="api", conflicts_with=pin)
    earlier = cast.agent.add("Archived before", project="api")
    cast.agent.delete(f"notes/{earlier}")
    cast.agent.add("For all", kind="fact")
    admin.go_on(admin.act(PROJECTS, "archive", [api]))

    context = cast.agent.context(project="api")
    assert "For all" in context and "npm" not in context
    assert [project["slug"] for project in cast.agent.results("projects")] == ["web"]
    assert refusal(cast.agent.post("notes", text="New", project="api")) == (400, "invalid")
    assert "is archived" in cast.admin.by_hand.post(f"notes/{pin}/restore").text

    admin.act(PROJECTS, "restore", [api])
    statuses = [cast.agent.status(pk) for pk in (pin, held, earlier)]
    assert statuses == ["active", "conflicted", "archived"]


def test_restoring_respects_the_ceiling_and_says_what_stayed(cast, admin, api):
    cast.agent.add("An agent's", project="api")
    cast.pin("A pin", project="api")
    admin.go_on(admin.act(PROJECTS, "archive", [api]))
    cast.configure(max_notes=1)
    assert "1 note stays in the archive" in said(admin.act(PROJECTS, "restore", [api]))
    assert cast.agent.texts() == ["A pin"]
