import pytest

from tests.support.cast import refusal


def test_an_edit_keeps_the_earlier_text_and_counts_a_version(cast):
    note_id = cast.agent.add("Port 5432")
    note = cast.agent.patch(f"notes/{note_id}", text="Port 5433", version=1).json()
    assert (note["text"], note["version"]) == ("Port 5433", 2)
    last = cast.agent.results(f"notes/{note_id}/history")[-1]
    assert (last["event"], last["earlier_text"], last["member"]) == ("edited", "Port 5432", "owner")


def test_an_outdated_version_is_refused_and_changes_nothing(cast):
    note_id = cast.agent.add("Port 5432")
    before = cast.agent.patch(f"notes/{note_id}", text="Port 5433", version=1).json()
    assert refusal(cast.agent.patch(f"notes/{note_id}", text="Port 1", version=1)) == (
        409,
        "outdated",
    )
    assert cast.agent.note(note_id) == before


def test_an_edit_that_changes_nothing_is_no_new_version(cast):
    note_id = cast.agent.add("Port 5432")
    assert (
        cast.agent.patch(f"notes/{note_id}", text="Port 5432", topic="inbox").json()["version"] == 1
    )


def test_a_half_valid_edit_changes_nothing(cast):
    note_id = cast.agent.add("Port 5432")
    assert cast.agent.patch(f"notes/{note_id}", topic="Code", text="x" * 501).status_code == 400
    assert cast.agent.note(note_id)["topic"] == "Inbox"


def test_an_edit_cannot_make_a_duplicate(cast):
    first, second = cast.agent.add("One"), cast.agent.add("Two")
    response = cast.agent.patch(f"notes/{second}", text="One")
    assert response.json()["error"]["message"] == f"Note {first} already says this."


def test_an_agents_edit_makes_a_note_provisional_again(cast):
    note_id = cast.agent.add("Port 5432")
    assert cast.admin.by_hand.post(f"notes/{note_id}/confirm").json()["confirmed"]
    assert not cast.agent.patch(f"notes/{note_id}", text="Port 5433").json()["confirmed"]


def test_a_persons_edit_pins_and_their_move_does_not(cast):
    path = f"notes/{cast.agent.add('Port 5432')}"
    assert not cast.admin.by_hand.patch(path, topic="Ortam").json()["pinned"]
    assert cast.admin.by_hand.patch(path, text="Port 5433").json()["pinned"]


def test_archiving_can_be_undone_and_all_of_it_is_in_the_history(cast):
    note_id, admin = cast.agent.add("Port 5432"), cast.admin.by_hand
    assert cast.agent.delete(f"notes/{note_id}").json()["status"] == "archived"
    assert "5432" not in cast.agent.context()
    assert refusal(cast.agent.patch(f"notes/{note_id}", text="New")) == (400, "invalid")
    for action in ("restore", "restore", "confirm", "pin", "unpin"):
        assert admin.post(f"notes/{note_id}/{action}").json()["status"] == "active"
    assert "5432" in cast.agent.context()
    assert admin.events(note_id) == [
        "created",
        "archived",
        "restored",
        "confirmed",
        "pinned",
        "unpinned",
    ]


def test_restoring_cannot_make_a_duplicate(cast):
    note_id = cast.agent.add("Port 5432")
    cast.agent.delete(f"notes/{note_id}")
    cast.agent.add("Port 5432")
    assert refusal(cast.admin.by_hand.post(f"notes/{note_id}/restore")) == (400, "invalid")


@pytest.mark.parametrize("action", ["pin", "unpin", "confirm", "approve", "restore", "release"])
def test_a_member_manages_their_own_notes_and_no_shared_ones(cast, action):
    shared, own = cast.agent.add("Shared"), cast.agent.add("Own", scope="personal")
    assert refusal(cast.owner.by_hand.post(f"notes/{shared}/{action}")) == (403, "forbidden")
    assert cast.owner.by_hand.post(f"notes/{own}/{action}").status_code == 200
