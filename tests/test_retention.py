from datetime import timedelta

import pytest
from django.utils import timezone

from memoryportal import retention
from memoryportal.background.models import Job
from memoryportal.core import limits
from memoryportal.learning.models import Conversation, Receipt
from memoryportal.retention import prune_tables
from memoryportal.workspaces.models import Token, User
from notes.models import Run
from notes.recall.usage import roll_up_runs

A_YEAR_AGO = timezone.now() - timedelta(days=365)


def test_old_receipts_conversations_and_revoked_tokens_go_and_new_ones_stay(cast):
    def send(thread):
        messages = [{"id": thread, "text": "Hello"}]
        cast.agent.post("messages", channel="coding", thread=thread, messages=messages)

    User.objects.update(learn_from_coding=True)
    cast.admin.api("agent")
    Token.objects.update(revoked_at=A_YEAR_AGO)
    send("old")
    Receipt.objects.update(at=A_YEAR_AGO)
    Conversation.objects.update(last_heard_at=A_YEAR_AGO)
    send("new")
    prune_tables()
    assert list(Conversation.objects.values_list("thread", flat=True)) == ["new"]
    assert (Receipt.objects.count(), Token.objects.count()) == (1, 1)


def test_a_note_that_is_said_without_end_keeps_its_first_and_newest_entries(cast, monkeypatch):
    monkeypatch.setattr(limits, "SOURCES_A_NOTE", 3)
    monkeypatch.setattr(limits, "EVENTS_A_NOTE", 3)
    other = cast.agent.add("Use ruff")
    for number in range(6):
        note_id = cast.agent.add("Use pnpm", quote=str(number))
    prune_tables()
    assert [source["quote"] for source in cast.agent.note(note_id)["sources"]] == ["0", "4", "5"]
    assert cast.agent.events(note_id) == ["created", "repeated", "repeated"]
    assert cast.agent.events(other) == ["created"]


def test_without_a_model_the_same_work_waits_once(cast):
    note_id = cast.agent.add("Edit 0", kind="fact")
    for number in range(1, 6):
        cast.agent.patch(f"notes/{note_id}", text=f"Edit {number}")
    work = set(Job.objects.values_list("task", "subject_id"))
    prune_tables()
    assert sorted(Job.objects.values_list("task", "subject_id")) == sorted(work)


@pytest.mark.parametrize("most", [2, 5])
def test_a_member_keeps_only_the_newest_runs(cast, monkeypatch, most):
    monkeypatch.setattr(limits, "RUNS_A_MEMBER", most)
    ids = [cast.agent.run()["id"] for _run in range(4)]
    roll_up_runs()
    retention.prune_runs()
    assert sorted(Run.objects.values_list("pk", flat=True)) == ids[-most:]
