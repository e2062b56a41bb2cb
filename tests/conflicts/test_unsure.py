"""What the model only suspects, the sentences that clash, and what people's decisions teach."""

import pytest

from conflicts.models import Conflict
from memoryportal.judge.verdicts import Clash
from tests.conflicts.texts import PNPM
from tests.support.cast import run_jobs

YARN, BUN, DENO = "Yarn is handy for scripts", "Bun starts faster", "Deno needs no install"
QUEUE = "/w/team/manage/"


def post(cast, text, **fields):
    note = cast.agent.add(text, kind="rule", **fields)
    run_jobs()
    return cast.agent.get(f"notes/{note}").json()


@pytest.fixture
def suspected(cast, pin, scripted):
    scripted.suspect(PNPM, YARN)
    return post(cast, YARN)


def decide(cast, keep):
    conflict = Conflict.objects.get(closed_at=None)
    assert cast.admin.by_hand.post(f"conflicts/{conflict.pk}/resolve", keep=keep).status_code == 200
    run_jobs()


def test_a_suspected_note_stays_active_and_waits_in_the_review_queue(cast, pin, suspected):
    assert suspected["status"] == "active"
    assert not cast.agent.get(f"notes/{pin}").json()["flagged"]
    assert cast.admin.agent.results("notifications") == cast.agent.results("conflicts") == []
    page = cast.admin.browser.get(QUEUE).text
    assert "Possible conflict" in page and YARN in page


@pytest.mark.parametrize(
    ("keep", "left"), [("pinned", {PNPM}), ("new", {YARN}), ("both", {PNPM, YARN})]
)
def test_it_is_decided_like_a_conflict(cast, suspected, keep, left):
    decide(cast, keep)
    assert set(cast.agent.texts()) == left
    assert not Conflict.objects.unsure().exists()


def test_it_goes_when_the_pin_does_and_holds_nothing_then(cast, pin, suspected):
    cast.admin.by_hand.delete(f"notes/{pin}")
    assert not Conflict.objects.exists()
    assert cast.agent.texts() == [YARN]


def test_declaring_it_makes_it_a_conflict(cast, pin, suspected):
    assert post(cast, YARN, conflicts_with=pin)["status"] == "conflicted"
    assert [conflict.unsure for conflict in Conflict.objects.all()] == [False]


def test_a_personal_note_is_put_before_no_admin(cast, pin, scripted):
    scripted.suspect(PNPM, YARN)
    assert post(cast, YARN, scope="personal")["status"] == "active"
    assert not Conflict.objects.exists()


@pytest.mark.parametrize(
    ("verdict", "status"),
    [
        ({"probability": 0.7}, "active"),
        ({"probability": 0.85}, "conflicted"),
        ({"probability": 0.7, "sure": True}, "conflicted"),
    ],
)
def test_after_both_are_right_a_weaker_suspicion_is_only_queued(
    cast, pin, scripted, verdict, status
):
    scripted.contradict(PNPM, YARN, probability=0.8)
    scripted.contradict(PNPM, BUN, **verdict)
    scripted.suspect(PNPM, DENO)
    post(cast, YARN)
    decide(cast, "both")
    assert [post(cast, text)["status"] for text in (BUN, DENO)] == [status, "active"]
    assert [each.new_note.text for each in Conflict.objects.unsure()] == [BUN] * (
        status == "active"
    )


def test_the_sentences_that_clash_are_marked_as_text(cast, scripted):
    pin, note = "Be brief. Use <b>tabs</b>.", "Use spaces. They align."
    scripted.contradict(pin, note, clash=Clash((10, 26), (0, 11)))
    cast.pin(pin)
    held = post(cast, note)
    [conflict] = cast.agent.results("conflicts")
    assert conflict["clash"] == {"pinned": "Use <b>tabs</b>.", "new": "Use spaces."}
    page = cast.admin.browser.get(f"/w/team/notes/{held['id']}/").text
    assert "Be brief. <mark>Use &lt;b&gt;tabs&lt;/b&gt;.</mark>" in page
    assert "<mark>Use spaces.</mark> They align." in page
