from datetime import timedelta

import pytest
from django.utils import timezone

from notes.tasks import archive_ended_notes
from tests.support.cast import refusal, run_jobs

FREEZE = "Deploys are frozen"


@pytest.fixture
def pass_a_day(monkeypatch):
    later = timezone.now() + timedelta(days=1)
    return lambda: monkeypatch.setattr(timezone, "now", lambda: later)


def soon(hours=1):
    return (timezone.now() + timedelta(hours=hours)).isoformat()


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("2999-01-31", "2999-01-31T23:59:59Z"),
        ("2999-01-31 18:00", "2999-01-31T18:00:00Z"),
        ("2999-01-31T18:00:00+03:00", "2999-01-31T15:00:00Z"),
        (None, None),
    ],
)
def test_an_end_is_a_time_or_a_day(cast, given, stored):
    assert cast.agent.submit(FREEZE, expires_at=given)["note"]["expires_at"] == stored


@pytest.mark.parametrize(
    "given", ["2001-01-01", "Friday", "01/02/2999", "9999-12-31T23:00-09:00", 5]
)
def test_an_end_in_the_past_or_in_another_spelling_is_refused(cast, given):
    response = cast.agent.post("notes", text=FREEZE, expires_at=given)
    assert (
        refusal(response) == (400, "invalid")
        and "expires_at" in response.json()["error"]["message"]
    )


def test_null_takes_the_end_away_and_silence_leaves_it(cast):
    note_id = cast.agent.add(FREEZE, expires_at="2999-01-31")
    assert cast.agent.patch(f"notes/{note_id}", kind="rule").json()["expires_at"]
    assert cast.agent.patch(f"notes/{note_id}", expires_at=None).json()["expires_at"] is None
    last = cast.agent.results(f"notes/{note_id}/history")[-1]
    assert (last["event"], last["earlier_expires_at"]) == ("end_set", "2999-01-31T23:59:59Z")


def test_an_ended_note_leaves_runs_and_search_at_once_and_is_then_archived(cast, pass_a_day):
    pin = cast.pin(FREEZE, expires_at=soon())
    run = cast.agent.run()
    assert FREEZE in run["context"] and cast.agent.texts(q="frozen") == [FREEZE]
    pass_a_day()
    assert FREEZE not in cast.agent.context() and cast.agent.texts(q="frozen") == []
    assert cast.agent.post(f"runs/{run['id']}/recall").json()["withdrawn"] == [pin]
    archive_ended_notes()
    assert (cast.agent.status(pin), cast.agent.events(pin)[-1]) == ("archived", "expired")


@pytest.mark.parametrize("end", [None, "2999-01-31T23:59:59Z"])
def test_it_is_restored_with_a_new_end_or_none(cast, pass_a_day, end):
    pin = cast.pin(FREEZE, expires_at=soon())
    pass_a_day()
    archive_ended_notes()
    note = cast.admin.by_hand.post(f"notes/{pin}/restore", expires_at=end).json()
    archive_ended_notes()
    assert (cast.agent.status(pin), note["expires_at"]) == ("active", end)


def test_an_ended_pin_lets_go_of_what_it_held(cast, scripted, pass_a_day):
    scripted.contradict(FREEZE, "Deploy daily")
    cast.pin(FREEZE, expires_at=soon())
    held = cast.agent.add("Deploy daily")
    run_jobs()
    pass_a_day()
    archive_ended_notes()
    assert cast.agent.events(held)[-2:] == ["conflicted", "reopened"]
    assert cast.agent.status(held) == "active"


def test_saying_it_again_moves_the_end_or_starts_a_new_note(cast, pass_a_day):
    note_id = cast.agent.add(FREEZE, expires_at=soon())
    again = cast.agent.submit(FREEZE, expires_at=soon(2))["note"]
    assert again["id"] == note_id and "end_set" in cast.agent.events(note_id)
    pass_a_day()
    assert cast.agent.submit(FREEZE)["outcome"] == "created"


def test_a_lasting_note_is_not_merged_into_one_that_ends(cast, scripted):
    scripted.paraphrase(FREEZE, "No deploys")
    cast.pin(FREEZE, expires_at=soon())
    lasting = cast.agent.add("No deploys")
    run_jobs()
    assert cast.agent.status(lasting) == "active"
