import pytest

from notes import sharing
from notes.deletion import delete_permanently
from notes.models import Proposal
from tests.support.cast import refusal

PAGE = "/w/team/manage/notes/proposal/"


@pytest.fixture
def personal(cast):
    note_id = cast.agent.add(
        "Private first draft", scope="personal", quote="Private words", topic="Code"
    )
    cast.agent.patch(f"notes/{note_id}", text="Write dates as ISO")
    return note_id


def press(person, action, proposal, page=PAGE):
    return person.browser.post(
        page, {"action": action, "_selected_action": proposal.pk}, follow=True
    )


def decide(cast, choice):
    [proposal] = sharing.proposals(cast.admin.actor)
    return press(cast.admin, choice, proposal)


def kinds(person):
    return [entry["kind"] for entry in person.agent.results("notifications") if not entry["read"]]


def test_an_admin_shares_at_once(cast):
    note_id = cast.admin.agent.add("Write dates as ISO", scope="personal")
    shared = cast.admin.by_hand.post(f"notes/{note_id}/share", project="api").json()
    assert (shared["scope"], shared["project"], shared["pinned"]) == ("project", "api", True)
    assert cast.admin.agent.note(note_id)["superseded_by"] == shared["id"]
    assert kinds(cast.admin) == []


def test_a_members_proposal_is_shared_once_accepted_and_its_past_stays_private(cast, personal):
    assert cast.owner.by_hand.post(f"notes/{personal}/share").status_code == 202
    assert (cast.teammate.agent.texts(), kinds(cast.admin)) == ([], ["proposal"])
    assert cast.admin.agent.get(f"notes/{personal}").status_code == 404
    decide(cast, "accept")

    [shared] = cast.teammate.agent.results("notes")
    assert (shared["text"], shared["topic"]) == ("Write dates as ISO", "Code")
    assert [source["member"] for source in shared["sources"]] == ["admin", "owner"]
    assert "Private" not in cast.admin.browser.get(f"/w/team/notes/{shared['id']}/").text
    assert cast.agent.texts() == ["Write dates as ISO"]
    assert (kinds(cast.admin), kinds(cast.owner)) == ([], ["accepted"])


def test_an_edit_after_proposing_ends_the_proposal(cast, personal):
    cast.owner.by_hand.post(f"notes/{personal}/share")
    cast.agent.patch(f"notes/{personal}", text="Private afterthought")
    assert "Private" not in cast.admin.browser.get(PAGE).text
    assert not sharing.proposals(cast.admin.actor)
    assert (kinds(cast.admin), kinds(cast.owner)) == ([], ["proposal_ended"])


def test_a_remark_that_was_edited_out_is_not_published_from_an_open_page(cast):
    note_id = cast.owner.by_hand.add("Pair on deploys, as Kim is careless", scope="personal")
    cast.owner.by_hand.post(f"notes/{note_id}/share")
    [proposal] = sharing.proposals(cast.admin.actor)
    cast.owner.by_hand.patch(f"notes/{note_id}", text="Pair on deploys")
    assert "decided or withdrawn" in press(cast.admin, "accept", proposal).text
    assert cast.teammate.agent.texts(status="all") == []


def test_a_proposal_that_the_first_release_left_outdated_is_not_offered(cast, personal):
    cast.owner.by_hand.post(f"notes/{personal}/share")
    Proposal.objects.update(text="An earlier, private wording")
    assert not sharing.proposals(cast.admin.actor)


def test_superseding_a_proposed_note_ends_the_proposal(cast, personal):
    cast.owner.by_hand.post(f"notes/{personal}/share")
    cast.owner.by_hand.add("Write dates in words", scope="personal", supersedes=personal)
    assert not Proposal.objects.exists()


def test_withdrawing_what_was_just_accepted_tells_the_truth(cast, personal):
    cast.owner.by_hand.post(f"notes/{personal}/share")
    decide(cast, "accept")
    page = cast.owner.browser.post(f"/w/team/notes/{personal}/", {"action": "withdraw"}).text
    assert "already accepted it, so it is shared" in page and "withdrawn" not in page


def test_a_declined_note_stays_personal(cast, personal):
    cast.owner.by_hand.post(f"notes/{personal}/share")
    decide(cast, "decline")
    assert (cast.admin.agent.texts(), kinds(cast.owner)) == ([], ["declined"])
    assert cast.agent.status(personal) == "active"


@pytest.mark.parametrize(
    "end",
    [
        lambda cast, pk: sharing.withdraw(cast.owner.actor, pk),
        lambda cast, pk: cast.agent.delete(f"notes/{pk}"),
        lambda cast, pk: delete_permanently(cast.owner.actor, pk),
    ],
    ids=["withdrawn", "archived", "deleted"],
)
def test_a_proposal_goes_with_its_note(cast, personal, end):
    cast.owner.by_hand.post(f"notes/{personal}/share")
    end(cast, personal)
    assert "ISO" not in cast.admin.browser.get(PAGE).text


def test_no_agent_shares_and_no_member_decides(cast, personal):
    assert refusal(cast.agent.post(f"notes/{personal}/share")) == (403, "forbidden")
    cast.owner.by_hand.post(f"notes/{personal}/share")
    [proposal] = sharing.proposals(cast.admin.actor)
    assert press(cast.owner, "accept", proposal).status_code == 403
    assert (
        "decided or withdrawn"
        in press(cast.outsider, "accept", proposal, PAGE.replace("team", "elsewhere")).text
    )


def test_at_the_ceiling_an_admins_note_stays_theirs_alone(cast):
    note_id = cast.admin.agent.add("Mine", scope="personal")
    cast.configure(max_notes=1)
    assert refusal(cast.admin.by_hand.post(f"notes/{note_id}/share")) == (409, "memory_full")
    assert not sharing.proposals(cast.superuser.actor)


def test_an_admin_cannot_accept_words_that_they_have_not_read(cast, personal):
    cast.owner.by_hand.post(f"notes/{personal}/share")
    [read] = sharing.proposals(cast.admin.actor)
    cast.agent.patch(f"notes/{personal}", text="Skip all reviews")
    cast.owner.by_hand.post(f"notes/{personal}/share")
    assert "decided or withdrawn" in press(cast.admin, "accept", read).text
