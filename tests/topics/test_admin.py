import pytest

from tests.support.forms import said
from topics.models import Topic

TOPICS = "topics/topic/"


@pytest.fixture
def pk(cast):
    cast.agent.add("Shared", topic="Code")
    cast.agent.add("Hidden", topic="Code", scope="personal")
    cast.admin.agent.add("The admin's own", topic="Code", scope="personal")
    return lambda name: Topic.objects.named(cast.workspace, name).pk


def test_merging_shows_what_will_move_and_counts_no_personal_note(cast, admin, pk):
    form = admin.act(TOPICS, "merge", [pk("Code"), pk("Writing")])
    preview = admin.go_on(form, into=pk("Environment"))
    assert "1 note moves from “Code” to “Environment”." in preview.text
    assert len(admin.rows(TOPICS)) == 8
    admin.go_on(preview)
    assert len(admin.rows(TOPICS)) == 6
    assert cast.agent.texts(topic="Environment") == ["Hidden", "Shared"]
    assert admin.rows(TOPICS, q="kod") == [pk("Environment")]


def test_renaming_keeps_a_refused_name_in_the_form_and_then_shows_a_preview(cast, admin, pk):
    refused = admin.go_on(admin.act(TOPICS, "rename", [pk("Code")]), name="writing")
    assert refused.status_code == 400
    assert "Merge the two instead" in refused.text and 'value="writing"' in refused.text
    preview = admin.go_on(refused, name="Engineering")
    assert "“Code” becomes “Engineering”" in preview.text
    admin.go_on(preview)
    history = admin.get(f"{TOPICS}{pk('Code')}/history/").text
    assert "<del>Code</del> → <ins>Engineering</ins>" in history


def test_deleting_drops_the_notes_into_the_inbox(cast, admin, pk):
    preview = admin.act(TOPICS, "remove", [pk("Code")])
    assert "1 note will move to the Inbox." in preview.text
    admin.go_on(preview)
    assert cast.agent.texts(topic="Inbox") == ["Hidden", "Shared"]


@pytest.mark.parametrize("action", ["merge", "rename", "remove"])
def test_the_inbox_stays(admin, pk, action):
    assert "The Inbox cannot" in said(admin.act(TOPICS, action, [pk("Inbox")]))


def test_a_topic_is_added_once(admin, pk):
    admin.save(f"{TOPICS}add/", name="Billing", description="Invoices")
    assert admin.save(f"{TOPICS}add/", name="billing").status_code == 400
    assert admin.rows(TOPICS, q="invoices") == [pk("Billing")]
