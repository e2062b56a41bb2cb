from itertools import count

import pytest

from memoryportal.learning import tasks
from notes.deletion import delete_permanently
from tests.support.cast import refusal
from tests.support.made_up import password
from tests.support.tables import tables_holding

CORRECTION = "invoices go out as PDF"
QUIET = 181


@pytest.fixture
def report(cast, scripted):
    scripted.mark(CORRECTION, instruction=True, permanent=True, shared=True)
    tracker, ids = cast.admin.api("integration"), count(1)

    def report(type, **fields):
        comment = {"author": "admin", "text": CORRECTION} if type == "comment" else {}
        body = {"type": type, "id": f"e{next(ids)}"} | comment | fields
        return tracker.post("cards/ENG-12/events", **body)

    return report


@pytest.mark.parametrize(
    ("story", "learned"),
    [
        ("comment agent_reply", True),
        ("comment quiet agent_reply", True),
        ("comment agent_reply approved", True),
        ("comment returned", True),
        ("returned comment", True),
        ("item_failed comment item_completed", True),
        ("comment item_failed item_completed", True),
        ("comment", False),
        ("agent_reply comment", False),
        ("comment approved", False),
        ("comment approved agent_reply", False),
        ("returned comment approved", False),
        ("returned agent_reply comment", False),
        ("returned quiet comment", False),
        ("comment item_completed", False),
        ("comment item_failed", False),
        ("comment item_completed item_failed", False),
        ("item_failed item_completed comment item_completed", False),
    ],
)
def test_only_a_comment_that_was_acted_on_is_evaluated(cast, report, wait, story, learned):
    for step in story.split():
        if step == "quiet":
            wait(QUIET)
        else:
            assert report(step).status_code == 202
    wait(0)
    assert cast.agent.texts() == []
    wait(QUIET)
    assert cast.agent.texts() == (["Invoices go out as PDF."] if learned else [])


def test_the_source_shows_card_and_comment_and_nothing_is_pinned(cast, report, wait):
    report("comment", id="c9", url="https://tracker.example/ENG-12#c9", project="api")
    report("agent_reply", final=True)
    wait(0)
    [note] = cast.admin.agent.results("notes")
    assert (note["project"], note["pinned"]) == ("api", False)
    shown = [note["source"][key] for key in ("channel", "place", "spot", "member", "quote")]
    assert shown == ["card", "ENG-12", "c9", "admin", CORRECTION]
    page = cast.owner.browser.get(f"/w/team/notes/{note['id']}/").text
    assert 'href="https://tracker.example/ENG-12#c9"' in page
    assert "ENG-12 · c9" in page
    assert "learning_cardevent" not in tables_holding(CORRECTION)


def test_another_item_s_completion_answers_nothing(cast, report, wait):
    report("item_failed", item="a")
    report("comment")
    report("item_completed", item="b")
    wait(QUIET)
    assert cast.agent.texts() == []
    report("item_completed", item="a")
    wait(QUIET)
    assert len(cast.agent.texts()) == 1


def test_a_new_event_postpones_and_a_repeated_one_does_not(cast, report, wait):
    report("comment")
    report("agent_reply", id="r")
    wait(100)
    report("item_failed")
    wait(100)
    assert cast.agent.texts() == []
    assert report("agent_reply", id="r").json() == {"accepted": 0}
    wait(81)
    assert len(cast.agent.texts()) == 1


def test_a_comment_belongs_to_its_author(cast, report, wait, scripted):
    scripted.mark(CORRECTION, instruction=True)
    cast.owner.user.email = "owner@example.com"
    cast.owner.user.save()
    report("returned", author="Owner@Example.com", text=CORRECTION)
    wait(QUIET)
    assert [note["scope"] for note in cast.agent.results("notes")] == ["personal"]
    assert cast.admin.agent.texts() == []


@pytest.mark.parametrize("author", ["stranger", "outsider"])
def test_a_comment_by_no_member_is_not_even_stored(cast, report, author):
    assert cast.outsider
    assert report("comment", author=author).json() == {"accepted": 0}
    assert tables_holding(CORRECTION) == []


def test_text_that_approves_or_is_an_agent_s_is_not_stored(report):
    report("approved", author="admin", text=CORRECTION)
    report("agent_reply", author="admin", text=CORRECTION)
    report("comment", text=f"The password is {password()}.")
    assert tables_holding(CORRECTION) == tables_holding(password()) == []


def test_an_unanswered_comment_goes_after_a_month(report, wait):
    report("comment")
    for days, remains in ((29, ["learning_cardevent"]), (2, [])):
        wait(days * 86_400)
        tasks.forget_silent()
        assert tables_holding(CORRECTION) == remains


def test_permanent_deletion_reaches_waiting_comments(cast, report):
    report("comment")
    delete_permanently(cast.admin.actor, cast.agent.add(CORRECTION))
    assert tables_holding(CORRECTION) == []


def test_a_member_s_token_cannot_speak_for_others(cast):
    for api in (cast.agent, cast.admin.by_hand):
        response = api.post("cards/ENG-12/events", type="comment", id=1, author="admin", text="x")
        assert refusal(response) == (403, "forbidden")


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        ({"author": ""}, "invalid", "author"),
        ({"url": "javascript:alert(1)"}, "invalid", "url"),
        ({"project": "nowhere"}, "invalid", "project"),
        ({"text": "x" * 20_001}, "too_long", "20000"),
    ],
)
def test_a_bad_event_is_refused(report, fields, code, cause):
    response = report("comment", **fields)
    assert refusal(response) == (400, code)
    assert cause in response.json()["error"]["message"]
