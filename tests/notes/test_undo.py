import pytest

from notes.models import Note, NoteEvent


def archive_and_restore(cast, note_id, between=lambda: None):
    cast.admin.by_hand.delete(f"notes/{note_id}")
    between()
    return cast.admin.by_hand.post(f"notes/{note_id}/restore").json()["status"]


@pytest.mark.parametrize("status", ["active", "checking", "stale"])
def test_undo_returns_a_note_to_the_status_that_it_had(cast, status):
    cast.pin("Use pnpm")
    note_id = cast.agent.add("Use ruff", kind="rule")
    Note.objects.filter(pk=note_id).update(status=status)
    assert archive_and_restore(cast, note_id) == status


def test_a_rule_that_returns_to_a_new_pin_is_checked_first(cast):
    note_id = cast.agent.add("Use npm", kind="rule")
    assert archive_and_restore(cast, note_id, lambda: cast.pin("Use pnpm")) == "checking"


def test_a_held_note_that_the_first_release_archived_does_not_return_active(cast):
    held = cast.agent.add("Use npm", kind="fact", conflicts_with=cast.pin("Use pnpm"))
    status = archive_and_restore(cast, held, lambda: NoteEvent.objects.update(earlier_status=""))
    assert status == "checking"


def test_an_approved_note_enters_the_next_run_whole_although_memory_is_over_budget(cast):
    cast.configure(full_recall_chars=200)
    old = "The warehouse prints its labels on the machine by the door, and never on the other one"
    note_id = cast.agent.add(old, kind="fact")
    for number in range(30):
        cast.agent.add(f"Rule number {number} is a rule that takes some room", kind="rule")
    Note.objects.filter(pk=note_id).update(status="stale")
    cast.admin.by_hand.post(f"notes/{note_id}/approve")
    assert old in cast.agent.context(max_chars=800)
