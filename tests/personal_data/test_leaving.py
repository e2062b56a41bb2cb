import gc
import json

import pytest
from django.apps import apps

from memoryportal.core.cache import RevisionCache
from memoryportal.learning import cards
from memoryportal.projects.actions import restrict_project
from memoryportal.workspaces import actions, tokens
from memoryportal.workspaces.actor import Actor
from notes.models import Note
from tests.support.cast import Api, Person, run_jobs
from tests.support.forms import said

MARKER = "xylophant"


def plant(cast, person):
    """The marker in all that a person can leave behind, and in no text that they share."""
    pin, agent = cast.pin("Use pnpm"), Api(tokens.issue_token(person.actor, label=MARKER))
    run = agent.run(client=MARKER)["id"]
    extras = {"rationale": MARKER, "quote": MARKER, "resources": [f"card:{MARKER}"], "run": run}
    mine = agent.add(f"First {MARKER}", scope="personal", kind="fact", links=[pin], **extras)
    agent.patch(f"notes/{mine}", text=f"Edited {MARKER}", paths=[f"{MARKER}/*"])
    person.by_hand.post(f"notes/{mine}/share")
    agent.add(f"Held {MARKER}", scope="personal", project="api", conflicts_with=pin)
    agent.delete(f"notes/{agent.add(f'Archived {MARKER}', scope='personal')}")
    agent.add("Pair on deploys", kind="fact", dictated=True, quote=f"As I am ill with {MARKER}")
    agent.post("messages", channel="chat", thread=MARKER, messages=[{"id": MARKER, "text": MARKER}])
    tracker = Actor(cast.admin.member, "integration")
    cards.receive(tracker, "ENG-1", type="comment", id="1", author=str(person.member), text=MARKER)
    agent.context(project="api"), agent.texts(q="edited", status="all"), agent.post("runs/sync")
    return agent


def tables_with(word):
    models = (model for model in apps.get_models() if not model._meta.proxy)
    return {m.__name__ for m in models if word in str(list(m._base_manager.values_list())).lower()}


def caches_hold(word):
    seen, waiting = set(), [cache._entries for cache in RevisionCache._instances]
    while waiting:
        if id(each := waiting.pop()) not in seen and not callable(each):
            seen.add(id(each))
            if isinstance(each, str) and word in each:
                return True
            waiting += gc.get_referents(each) + (list(each) if isinstance(each, dict) else [])
    return False


def erase(person, **fields):
    return person.browser.post("/my-data/", {"username": person.user.username, **fields})


def test_what_was_in_the_download_is_nowhere_after_erasing(cast, caplog):
    agent = plant(cast, cast.owner)
    [mine] = json.loads(cast.owner.browser.get("/my-data/download/").content)["workspaces"]
    holding = {name for name, rows in mine.items() if MARKER in str(rows)}
    assert holding == {
        *("personal_notes", "said_on_shared_notes", "proposals", "conversations"),
        *("waiting_messages", "waiting_comments", "tokens", "runs"),
    }
    assert f"First {MARKER}" in str(mine["personal_notes"][0]["history"])
    assert len(tables_with(MARKER)) >= 10 and caches_hold(MARKER)

    assert erase(cast.owner, username="someone").status_code == 400 and tables_with(MARKER)
    assert erase(cast.owner).status_code == 302
    assert (tables_with(MARKER), caches_hold(MARKER), MARKER in caplog.text) == (
        set(),
        False,
        False,
    )
    assert agent.get("me").status_code == 401
    assert cast.admin.agent.texts() == ["Pair on deploys", "Use pnpm"]
    assert cast.owner.api("agent").submit("A new start", scope="personal")["outcome"] == "created"


def test_closing_an_account_leaves_not_even_its_name(cast, client, scripted):
    person = Person(cast.workspace, MARKER)
    actions.set_email(person.user, f"{MARKER}@example.com")
    actions.add_member(cast.outsider.member.workspace, person.user)
    restrict_project(cast.admin.actor, "api", [cast.admin.member_id, person.member_id])
    client.post("/login/", {"username": MARKER, "password": "wrong"})
    plant(cast, person)
    erase(person, close_account="on")
    run_jobs()
    assert tables_with(MARKER) == set() and person.browser.get("/").url.startswith("/login/")
    assert "former-" in str(cast.admin.agent.results("notes"))


def test_the_only_admin_cannot_close_and_loses_nothing_by_trying(cast):
    cast.admin.agent.add("Mine", scope="personal")
    assert "only admin" in erase(cast.admin, close_account="on").text
    assert cast.admin.agent.texts() == ["Mine"]


def test_an_admin_erases_a_removed_member_unread_and_only_there(cast, admin):
    plant(cast, cast.owner)
    elsewhere = Actor(actions.add_member(cast.outsider.member.workspace, cast.owner.user))
    Api(tokens.issue_token(elsewhere)).add("Elsewhere", scope="personal")

    def press(state):
        return admin.go_on(
            admin.act(f"workspaces/member/?state={state}", "erase", [cast.owner.member_id])
        )

    assert "Only a removed" in said(press("current")) and tables_with(MARKER)
    actions.remove_member(cast.owner.member)
    assert MARKER in cast.owner.browser.get("/my-data/download/").text
    assert "Erased" in said(press("removed")) and tables_with(MARKER) == set()
    assert Note.objects.filter(text="Elsewhere").exists()


@pytest.mark.parametrize(("who", "status"), [("admin", 200), ("owner", 403), ("outsider", 404)])
def test_an_admin_exports_shared_memory_with_its_history(cast, who, status):
    plant(cast, cast.owner)
    cast.admin.agent.add(MARKER, scope="personal")
    cast.agent.patch(f"notes/{cast.agent.add('=1+1', kind='fact')}", text="Later")
    response = getattr(cast, who).browser.get("/w/team/export/")
    assert response.status_code == status
    if status == 200:
        notes = response.json()["notes"]
        assert "ill with" not in response.text and f"First {MARKER}" not in response.text
        assert [note["text"] for note in notes] == ["Use pnpm", "Pair on deploys", "Later"]
        assert [event["earlier_text"] for event in notes[2]["history"]] == ["", "=1+1"]
        assert [event["kind"] for event in notes[0]["history"]] == ["created"]
