from datetime import datetime

import pytest
from django.utils import timezone

from memoryportal.projects.models import LogEntry
from notes.deletion import delete_permanently
from tests.support.cast import refusal
from tests.support.made_up import made_up, password
from tests.support.tables import tables_holding

CARD, LOG = "projects/api/card", "projects/api/log"
ADDRESS = "git@example.com:acme/api.git"


def log(api, text="Added the parser", commit="a" * 40, **fields):
    return api.post(LOG, text=text, commit=commit, **fields)


def test_every_project_has_a_card(cast):
    cast.agent.patch(CARD, repository=ADDRESS, purpose="Takes\norders")
    assert cast.teammate.agent.results("projects/cards") == [
        {"project": "api", "former_slugs": [], "repository": ADDRESS, "purpose": "Takes orders"},
        {"project": "web", "former_slugs": [], "repository": "", "purpose": ""},
    ]


def test_anyone_fills_a_blank_and_only_an_admin_changes_what_is_there(cast):
    assert cast.agent.patch(CARD, purpose="Orders").status_code == 200
    assert cast.teammate.agent.patch(CARD, purpose="Orders", repository=ADDRESS).status_code == 200
    for api in (cast.admin.agent, cast.owner.by_hand):
        for purpose in ("Other", ""):
            assert refusal(api.patch(CARD, purpose=purpose)) == (403, "forbidden")
    assert cast.admin.by_hand.patch(CARD, purpose="Other").json()["repository"] == ADDRESS
    assert cast.agent.get(CARD).json()["purpose"] == "Other"


@pytest.mark.parametrize(
    "address",
    [
        "https://ada:{}@example.com/api",
        "https://{}@example.com/api",
        "ssh://ada:{}@example.com/api",
        "ada:{}@example.com:api",
        "https://example.com/api?key={}",
    ],
)
def test_an_address_with_credentials_is_refused(cast, address):
    response = cast.agent.patch(CARD, repository=address.format(made_up(8)))
    assert refusal(response) == (400, "secret")


@pytest.mark.parametrize("address", [ADDRESS, "ssh://git@example.com:22/a", "https://a.example/b"])
def test_an_ordinary_address_is_accepted(cast, address):
    assert cast.agent.patch(CARD, repository=address).json()["repository"] == address


def test_a_commit_has_one_entry_dated_when_it_was_closed(cast):
    revision = cast.workspace.revision
    first = log(cast.agent, at="2025-01-02T03:04:05Z", branch=f"agent/fix-{made_up(24)}")
    assert cast.workspace.revision != revision
    again = log(cast.teammate.agent, "Other words")
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    log(cast.agent, "From a wrong clock", "b" * 64, at="2999-01-01T00:00:00Z")
    newer, older = cast.agent.results(LOG)
    assert datetime.fromisoformat(newer["at"]) <= timezone.now()
    assert (older["at"], older["member"]) == ("2025-01-02T03:04:05Z", "owner")
    assert cast.agent.results("projects/web/log") == []


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"text": "x" * 301}, "too_long"),
        ({"text": " "}, "invalid"),
        ({"text": f"The password is {password()}"}, "secret"),
        ({"branch": f"ghp_{made_up(36)}"}, "secret"),
        ({"commit": "HEAD"}, "invalid"),
        ({"at": "yesterday"}, "invalid"),
        ({"at": "0001-01-01T00:00:00+14:00"}, "invalid"),
    ],
)
def test_a_bad_entry_is_refused(cast, fields, code):
    assert refusal(log(cast.agent, **fields)) == (400, code)
    assert not LogEntry.objects.exists()


def test_another_workspace_sees_and_changes_nothing(cast):
    log(cast.agent)
    outsider = cast.outsider.by_hand
    assert outsider.results("projects/cards") == []
    responses = [outsider.get(LOG), outsider.get(CARD), outsider.patch(CARD), log(outsider)]
    assert {response.status_code for response in responses} == {404}


def test_permanent_deletion_cuts_the_notes_words_from_cards_and_the_log(cast):
    cast.agent.patch(CARD, purpose="Orders. Codename is bluefinch.")
    log(cast.agent, "Agreed that the codename is Bluefinch today")
    delete_permanently(cast.admin.actor, cast.pin("Codename is bluefinch"))
    assert tables_holding("bluefinch") == []
    assert cast.agent.results(LOG)[0]["text"] == "Agreed that the … today"


def test_deleting_a_personal_note_cuts_only_what_its_owner_wrote(cast):
    for person, slug, digit in ((cast.owner, "api", "a"), (cast.teammate, "web", "b")):
        person.agent.patch(f"projects/{slug}/card", purpose="For bluefinch")
        log(person.agent, "Did bluefinch", digit * 40)
    delete_permanently(cast.owner.actor, cast.agent.add("Bluefinch", scope="personal"))
    purposes = [card["purpose"] for card in cast.agent.results("projects/cards")]
    assert purposes == ["For …", "For bluefinch"]
    assert [entry["text"] for entry in cast.agent.results(LOG)] == ["Did bluefinch", "Did …"]


def test_the_admin_shows_and_edits_cards(cast, admin):
    page = f"workspaces/project/{cast.admin.actor.project('api').pk}/change/"
    log(cast.agent, "An earlier close", at="2025-01-01T00:00:00Z")
    log(cast.agent, "The <latest> close", "b" * 40)
    shown = admin.save(page, repository=ADDRESS, purpose="Takes orders").text
    assert "The &lt;latest&gt; close" in shown and "An earlier close" not in shown
    card = cast.agent.get("projects/api/card").json()
    assert (card["repository"], card["purpose"]) == (ADDRESS, "Takes orders")
    refused = admin.save(page, purpose="x" * 501, slug="renamed")
    assert refused.status_code == 400 and "x" * 501 in refused.text
    assert cast.agent.results("projects")[0]["slug"] == "api"


@pytest.mark.parametrize("word", ["api", "main", "deployment"])
def test_deleting_a_note_of_one_common_word_leaves_cards_and_logs_alone(cast, word):
    card = {"repository": f"https://example.com/acme/{word}.git", "purpose": f"The {word}"}
    entry = {"text": f"Fix the {word}", "commit": "a" * 40, "branch": word}
    cast.agent.patch("projects/api/card", **card)
    cast.agent.post("projects/api/log", **entry)
    delete_permanently(cast.admin.actor, cast.pin(word))
    assert card.items() <= cast.agent.get("projects/api/card").json().items()
    assert entry.items() <= cast.agent.results("projects/api/log")[0].items()
