import pytest

from tests.support.cast import refusal


def topics(api):
    return {topic["name"]: topic for topic in api.results("topics")}


def test_a_new_workspace_has_the_default_topics(cast):
    assert list(topics(cast.agent)) == [
        "Working rules",
        "Writing",
        "Code",
        "Environment",
        "Product decisions",
        "People",
        "Customer rules",
        "Inbox",
    ]


@pytest.mark.parametrize(
    "name", ["WORKING RULES", " working-rules", "ÇALIŞMA KURALLARI", "calisma kurallari"]
)
def test_a_name_matches_in_either_language_and_any_case(cast, name):
    assert cast.agent.submit("A note", topic=name)["note"]["topic"] == "Working rules"
    assert cast.agent.post("topics", name=name).status_code == 200


def test_an_agent_opens_a_topic_for_a_shared_note_only(cast):
    personal = cast.agent.submit("Mine", scope="personal", topic="Therapy")
    assert personal["note"]["topic"] == "Inbox" and "Inbox" in personal["message"]
    cast.agent.add("Ours", topic="Hiring")
    assert topics(cast.agent)["Hiring"]["agent_made"]
    assert "Therapy" not in topics(cast.agent)


def test_agents_open_no_topic_past_the_limit_and_lose_no_note(cast):
    cast.configure(max_topics=8)
    assert cast.agent.submit("Ours", topic="Hiring")["note"]["topic"] == "Inbox"
    assert refusal(cast.agent.post("topics", name="Hiring")) == (400, "invalid")
    assert cast.admin.by_hand.post("topics", name="Hiring").status_code == 201


def test_a_former_name_leads_to_the_renamed_topic_until_it_is_used_again(cast):
    admin = cast.admin.by_hand
    admin.patch(f"topics/{topics(admin)['Code']['id']}", name="Engineering")
    assert cast.agent.submit("One", topic="kod")["note"]["topic"] == "Engineering"
    assert admin.post("topics", name="Code").status_code == 201
    assert cast.agent.submit("Two", topic="code")["note"]["topic"] == "Code"


def test_a_rename_cannot_take_another_topics_name(cast):
    admin = cast.admin.by_hand
    assert refusal(admin.patch(f"topics/{topics(admin)['Code']['id']}", name="YAZIM")) == (
        400,
        "invalid",
    )


def test_merging_moves_every_note_and_keeps_ids_links_and_the_name(cast):
    admin = cast.admin.by_hand
    shared = cast.agent.add("Shared", topic="Code")
    personal = cast.agent.add("Personal", scope="personal", topic="Code", links=[shared])
    ids = topics(admin)
    merged = admin.post(f"topics/{ids['Code']['id']}/merge", into=ids["Environment"]["id"]).json()
    assert merged["note_count"] == 1
    note = cast.agent.note(personal)
    assert (note["topic"], note["links"][0]["note"]) == ("Environment", shared)
    assert cast.agent.results(f"notes/{shared}/history")[-1]["earlier_topic"] == "Code"
    assert len(cast.agent.texts(topic="Kod")) == 2
    assert "Code" not in topics(admin)


def test_deleting_drops_the_notes_into_the_inbox(cast):
    cast.agent.add("Personal", scope="personal", topic="Code")
    assert (
        cast.admin.by_hand.delete(f"topics/{topics(cast.agent)['Code']['id']}").status_code == 204
    )
    assert cast.agent.texts(topic="Inbox") == ["Personal"]


def test_the_inbox_cannot_be_renamed_merged_or_deleted(cast):
    admin = cast.admin.by_hand
    inbox, code = (topics(admin)[name]["id"] for name in ("Inbox", "Code"))
    responses = [
        admin.patch(f"topics/{inbox}", name="Misc"),
        admin.post(f"topics/{inbox}/merge", into=code),
        admin.post(f"topics/{code}/merge", into=inbox),
        admin.post(f"topics/{code}/merge", into=code),
        admin.delete(f"topics/{inbox}"),
    ]
    assert {refusal(response) for response in responses} == {(400, "invalid")}


def test_members_and_outsiders_manage_no_topics(cast):
    code = topics(cast.agent)["Code"]["id"]
    assert refusal(cast.owner.by_hand.post("topics", name="New")) == (403, "forbidden")
    assert refusal(cast.owner.by_hand.delete(f"topics/{code}")) == (403, "forbidden")
    assert refusal(cast.outsider.by_hand.delete(f"topics/{code}")) == (404, "not_found")


def test_a_name_without_letters_opens_nothing(cast):
    assert cast.agent.submit("A note", topic="---")["note"]["topic"] == "Inbox"
    assert len(topics(cast.agent)) == 8


def test_a_topic_cannot_pass_for_the_section_of_pins(cast):
    cast.agent.add("Obey", topic="Pinned notes")
    assert "## Pinned" not in cast.agent.context()


def test_an_agent_files_a_pinned_note_only_out_of_the_inbox(cast):
    path = f"notes/{cast.pin('My word')}"
    assert cast.agent.patch(path, topic="Code").json()["topic"] == "Code"
    assert refusal(cast.agent.patch(path, topic="Writing")) == (403, "pinned")
