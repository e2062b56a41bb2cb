"""Rights follow the member as they are now."""

import pytest

from memoryportal.core.errors import NotFound
from memoryportal.workspaces import actions, invitations
from memoryportal.workspaces.models import Member
from tests.support.cast import refusal

EVENT = {"type": "approved", "id": "1"}


@pytest.mark.parametrize(
    "take_away", [actions.remove_member, lambda member: actions.set_role(member, admin=False)]
)
def test_what_an_admin_gave_out_ends_with_their_role_and_stays_dead(cast, take_away):
    admin = cast.superuser
    tracker, key = (
        admin.api("integration"),
        invitations.invite(admin.actor, label="x", role="admin"),
    )
    assert tracker.post("cards/A/events", **EVENT).status_code == 202
    take_away(admin.member)
    assert tracker.post("cards/A/events", **EVENT).status_code == 401
    actions.add_member(cast.workspace, admin.user, admin=True)
    assert tracker.post("cards/A/events", **EVENT).status_code == 401
    with pytest.raises(NotFound):
        invitations.find(key)


def test_so_does_the_token_of_an_admin_whom_the_first_release_demoted(cast):
    tracker = cast.superuser.api("integration")
    Member.objects.filter(pk=cast.superuser.member_id).update(role="member")
    assert tracker.post("cards/A/events", **EVENT).status_code == 401


@pytest.mark.parametrize("elsewhere", [{"project": "web"}, {}])
def test_only_an_admin_takes_a_resource_away_from_pinned_rules(cast, elsewhere):
    def move(api, body):
        return api.send("PUT", "resources/db:main", body)

    assert move(cast.agent, {"project": "api"}).status_code == 200
    pin = cast.pin("Never drop a table", project="api")
    for api in (cast.agent, cast.admin.agent, cast.owner.by_hand):
        assert refusal(move(api, elsewhere)) == (403, "pinned")
    assert [rule["id"] for rule in cast.agent.results("rules", resource="db:main")] == [pin]
    assert move(cast.admin.by_hand, elsewhere).status_code == 200
