import pytest

from memoryportal.workspaces.actions import remove_member
from tests.support.cast import refusal

FULL = (409, "memory_full")


@pytest.fixture
def full(cast):
    cast.configure(max_notes=4)
    texts = [
        "Backups run nightly",
        "Invoices go out monthly",
        "The logo is green",
        "Tabs, no spaces",
    ]
    return [cast.agent.add(text, kind="fact") for text in texts]


def test_a_new_note_is_refused_with_the_nearest_that_could_be_updated(cast, full):
    cast.admin.by_hand.post(f"notes/{full[2]}/pin")
    response = cast.agent.post("notes", text="Backups run hourly", scope="workspace", topic="New")
    assert refusal(response) == FULL
    nearest = [note["id"] for note in response.json()["error"]["nearest"]]
    assert nearest[0] == full[0]
    assert full[2] not in nearest
    assert "New" not in [topic["name"] for topic in cast.agent.results("topics")]


def test_admins_are_told_once_until_there_has_been_room(cast, full):
    def told():
        for text in ("One more", "And another"):
            assert refusal(cast.agent.post("notes", text=text, scope="workspace")) == FULL
        return [entry["kind"] for entry in cast.admin.agent.results("notifications")]

    assert told() == ["memory_full"]
    assert cast.agent.results("notifications") == []
    cast.agent.delete(f"notes/{full[0]}")
    cast.agent.add("Full again")
    assert told() == ["memory_full"] * 2


def test_updates_merges_and_replacements_still_work(cast, full):
    assert cast.agent.patch(f"notes/{full[0]}", text="Backups run hourly").status_code == 200
    assert cast.agent.submit("The logo is green")["outcome"] == "merged"
    assert cast.agent.submit("The logo is blue", supersedes=full[2])["outcome"] == "superseded"
    assert len(cast.agent.texts()) == 4


def test_one_note_makes_room_for_one_waiting_replacement(cast, full):
    cast.admin.by_hand.post(f"notes/{full[0]}/pin")
    assert cast.agent.submit("Blue", supersedes=full[2])["note"]["status"] == "checking"
    assert (
        refusal(cast.agent.post("notes", text="Red", scope="workspace", supersedes=full[2])) == FULL
    )


def test_restoring_respects_the_ceiling(cast, full):
    cast.agent.delete(f"notes/{full[0]}")
    cast.agent.add("Takes its place")
    assert refusal(cast.admin.by_hand.post(f"notes/{full[0]}/restore")) == FULL


def test_one_member_has_a_limit_of_their_own(cast):
    cast.configure(max_personal_notes=1)
    cast.agent.add("First", scope="personal")
    assert refusal(cast.agent.post("notes", text="Two", scope="personal", project="api")) == FULL
    assert cast.teammate.agent.post("notes", text="Theirs").status_code == 201


def test_personal_notes_take_half_at_most_and_a_removed_members_do_not_count(cast):
    cast.configure(max_notes=4)
    for text in ("One", "Two"):
        cast.teammate.agent.add(text, scope="personal")
    assert refusal(cast.agent.post("notes", text="Mine")) == FULL
    cast.agent.add("Shared")
    remove_member(cast.teammate.member)
    for text, scope in (("A", "personal"), ("B", "personal"), ("C", "workspace")):
        cast.agent.add(text, scope=scope)
    assert refusal(cast.agent.post("notes", text="D", scope="workspace")) == FULL
