from datetime import timedelta

import pytest
from django.utils import timezone

from memoryportal.workspaces.models import Scope
from notes.models import Note, Run
from notes.recall.usage import roll_up_runs
from notes.tasks import mark_stale_notes
from tests.support.cast import refusal

LONG = "is one of those notes that are too long to be given in full on a single short line"


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def runs_on(api, *days, **fields):
    for day in days:
        Run.objects.filter(pk=api.run(**fields)["id"]).update(started_at=days_ago(day))


@pytest.fixture
def unused(cast):
    """An agent's note from 100 days ago that runs get as a short line only."""
    cast.configure(full_recall_chars=1)
    note_id = cast.agent.add(f"Unused {LONG}", kind="fact", project="api")
    Note.objects.update(fresh_at=days_ago(100))
    return note_id


def test_a_note_counts_once_for_each_run_that_it_entered(cast, unused):
    def count():
        roll_up_runs()
        return cast.agent.note(unused)["run_count"]

    first, second = (cast.agent.run(project="api")["id"] for _ in range(2))
    assert count() == 0
    cast.agent.get(f"notes/{unused}", run=first)
    cast.agent.get("notes", q="unused", run=first)
    assert count() == 1
    cast.agent.get("notes", q="unused", run=second)
    given_in_full = cast.agent.run(project="api", query="unused")
    cast.configure(full_recall_chars=1_000)
    cast.agent.get(f"notes/{unused}", run=cast.agent.run(project="api")["id"])
    assert (given_in_full["full"], count(), count()) == (0, 3, 3)


def test_a_resumed_session_keeps_its_run_and_gets_what_is_new(cast):
    old = cast.agent.add("Old")
    first = cast.agent.run(session="s1")
    new = cast.agent.add("New")
    resumed = cast.agent.run(session="s1")
    assert (resumed["id"], resumed["full"]) == (first["id"], 2)
    assert cast.teammate.agent.run(session="s1", max_chars=1)["id"] != first["id"]
    roll_up_runs()
    assert [cast.agent.note(pk)["run_count"] for pk in (old, new)] == [1, 1]


def test_nobody_uses_anothers_run(cast):
    run = cast.teammate.agent.run()["id"]
    assert refusal(cast.agent.post("notes", text="A note", run=run)) == (400, "invalid")


def test_an_unused_note_goes_stale_and_approval_restarts_its_clock(cast, unused):
    runs_on(cast.agent, 99, 50, 1, project="api")
    mark_stale_notes()
    assert cast.agent.status(unused) == "stale"
    assert "Unused" not in cast.agent.context(project="api")
    cast.admin.by_hand.post(f"notes/{unused}/approve")
    mark_stale_notes()
    assert cast.agent.status(unused) == "active"
    assert cast.agent.events(unused) == ["created", "stale", "approved"]


def test_approval_respects_the_ceiling(cast, unused):
    Note.objects.update(status="stale")
    cast.configure(max_notes=1)
    cast.agent.add("Takes the place")
    assert refusal(cast.admin.by_hand.post(f"notes/{unused}/approve")) == (409, "memory_full")


@pytest.mark.parametrize(
    "saved_by", [{"pinned": True}, {"by_agent": False}, {"fresh_at": days_ago(89)}]
)
def test_pinned_handwritten_and_recent_notes_stay(cast, unused, saved_by):
    Scope.objects.update(last_run_at=days_ago(1), resumed_at=days_ago(200))
    Note.objects.update(**saved_by)
    mark_stale_notes()
    assert cast.agent.status(unused) == "active"


@pytest.mark.parametrize("project_runs", [(), (99,), (99, 0)], ids=["never", "paused", "just back"])
def test_a_paused_project_loses_no_notes(cast, unused, project_runs):
    runs_on(cast.agent, 99, 50, 1, project="web")
    runs_on(cast.agent, *project_runs, project="api")
    mark_stale_notes()
    assert cast.agent.status(unused) == "active"
