import pytest

from memoryportal.core.errors import Forbidden
from memoryportal.workspaces.actor import Actor
from notes.deletion import delete_permanently
from notes.models import DeletedNote, Embedding
from tests.support.cast import run_jobs
from tests.support.tables import tables_holding

TEXT = "Codename is bluefinch"


def test_the_word_is_left_in_no_table_search_or_recall(cast, scripted):
    agent = cast.agent
    agent.delete(f"notes/{agent.add(TEXT)}")
    note_id = agent.add("It may be bluefinch", rationale="bluefinch won", resources=["x:bluefinch"])
    agent.patch(f"notes/{note_id}", text=TEXT)
    agent.add(TEXT, quote="call it bluefinch")
    scripted.paraphrase(TEXT, "We call it bluefinch")
    agent.add("We call it bluefinch")
    neighbour = agent.add(
        "Launch is in May", quote=f"{TEXT}, and launch is in May", links=[note_id]
    )
    run_jobs()
    assert "bluefinch" in agent.context(query="bluefinch") and agent.texts(q="bluefinch")
    assert tables_holding("bluefinch")

    cast.admin.browser.post(f"/w/team/notes/{note_id}/", {"action": "delete"})

    assert tables_holding("bluefinch") == []
    assert "bluefinch" not in agent.context()
    assert agent.texts(q="bluefinch", status="all") == []
    assert agent.texts(status="all") == ["Launch is in May"]
    assert list(Embedding.objects.values_list("note", flat=True)) == [neighbour]
    assert DeletedNote.objects.filter(pk=note_id).exists()


def test_deleting_a_pin_lets_go_of_what_it_held(cast):
    pin = cast.pin(TEXT)
    held = cast.agent.add("Codename is redwing", conflicts_with=pin)
    delete_permanently(cast.admin.actor, pin)
    assert cast.agent.status(held) == "active"


def test_a_deleted_personal_note_leaves_no_trace_on_a_shared_one(cast):
    pin = cast.pin(TEXT)
    held = cast.agent.add("Codename is redwing", scope="personal", conflicts_with=pin)
    delete_permanently(cast.owner.actor, held)
    assert cast.admin.agent.events(pin) == ["created"]
    assert cast.agent.results("notifications") == []


def test_neither_a_token_nor_a_member_deletes_a_shared_note(cast):
    note_id = cast.agent.add(TEXT)
    for actor in (Actor(cast.admin.member, client="a script"), cast.owner.actor):
        with pytest.raises(Forbidden):
            delete_permanently(actor, note_id)


def test_other_notes_keep_the_rest_of_their_quotes_and_history(cast):
    pin = cast.pin("test")
    other = cast.agent.add("Ship", project="api", conflicts_with=pin)
    quoted = cast.agent.add("Run the latest", quote="Run the latest test again. Test. Ship.")
    delete_permanently(cast.admin.actor, pin)
    assert cast.agent.note(quoted)["source"]["quote"] == "Run the latest test again. …. Ship."
    assert "conflicted" in cast.agent.events(other)
