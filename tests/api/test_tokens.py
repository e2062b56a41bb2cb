import pytest

from memoryportal.core.errors import Forbidden
from memoryportal.workspaces import actions, tokens
from notes.models import Note
from tests.support.cast import Api, refusal
from tests.support.routes import api_routes
from tests.support.tables import tables_holding

FORBIDDEN = (403, "forbidden")


def test_me_takes_at_most_two_queries(cast, django_assert_max_num_queries):
    agent = cast.admin.agent
    with django_assert_max_num_queries(2):
        me = agent.get("me").json()
    assert me == {
        "member": "admin",
        "workspace": "team",
        "role": "admin",
        "token": "agent",
        "read_only": False,
        "project": None,
        "learn_from_coding": False,
    }


def test_a_token_is_stored_hashed_and_shows_its_last_use(cast):
    assert tables_holding(cast.agent.token[4:]) == []
    assert cast.owner.member.tokens.get().last_used_at is None
    cast.agent.get("me")
    assert cast.owner.member.tokens.get().last_used_at


@pytest.mark.parametrize(
    "end",
    [
        lambda owner: tokens.revoke_token(owner.actor, owner.member.tokens.get().pk),
        lambda owner: actions.remove_member(owner.member),
        lambda owner: type(owner.user).objects.filter(pk=owner.user.pk).update(is_active=False),
    ],
    ids=["revoked", "removed", "deactivated"],
)
def test_a_token_ends_at_once(cast, end):
    cast.agent.run()
    end(cast.owner)
    assert refusal(cast.agent.post("runs")) == (401, "unauthorized")


def test_a_returning_member_gets_their_notes_back_but_not_their_tokens(cast):
    cast.agent.add("Mine", scope="personal")
    actions.remove_member(cast.owner.member)
    actions.add_member(cast.workspace, cast.owner.user)
    assert cast.agent.get("me").status_code == 401
    assert cast.owner.by_hand.texts() == ["Mine"]


def test_every_route_needs_a_token_and_an_integration_token_opens_only_card_events(cast):
    integration = cast.admin.api("integration")
    for method, path in api_routes(id=cast.agent.add("A note"), key="k"):
        assert refusal(Api("wrong").send(method, path, {})) == (401, "unauthorized"), path
        expected = (400, "invalid") if path == "cards/k/events" else FORBIDDEN
        assert refusal(integration.send(method, path, {})) == expected, path


def test_a_signed_in_browser_is_no_token(cast):
    response = cast.admin.browser.get("/api/v1/me")
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_only_an_admin_makes_an_integration_token(cast):
    with pytest.raises(Forbidden):
        cast.owner.api("integration")


class TestEvenAnAdminsAgentNever:
    @pytest.mark.parametrize("scope", ["workspace", "personal"])
    @pytest.mark.parametrize(
        "action", ["pin", "unpin", "confirm", "approve", "restore", "release", "share"]
    )
    def test_acts_as_a_person(self, cast, action, scope):
        note_id = cast.admin.agent.add("A note", scope=scope)
        assert refusal(cast.admin.agent.post(f"notes/{note_id}/{action}")) == FORBIDDEN

    @pytest.mark.parametrize(
        "change",
        [
            {"pinned": True},
            {"confirmed": True},
            {"status": "active"},
            {"scope": "personal"},
            {"project": "api"},
            {"owner": "owner"},
            {"workspace": "elsewhere"},
        ],
    )
    def test_patches_a_protected_field(self, cast, change):
        before = cast.admin.agent.submit("A note")["note"]
        response = cast.admin.agent.patch(f"notes/{before['id']}", text="New", **change)
        assert refusal(response) == FORBIDDEN
        assert cast.admin.agent.note(before["id"]) == before

    @pytest.mark.parametrize(
        ("method", "body"),
        [
            ("PATCH", {"text": "New"}),
            ("PATCH", {"topic": "Code"}),
            ("PATCH", {"kind": "lesson"}),
            ("DELETE", None),
        ],
    )
    def test_changes_a_pinned_note(self, cast, method, body):
        before = cast.admin.by_hand.submit("My word", topic="Writing")["note"]
        assert refusal(cast.admin.agent.send(method, f"notes/{before['id']}", body)) == (
            403,
            "pinned",
        )
        assert cast.admin.agent.note(before["id"]) == before

    def test_decides_a_conflict(self, cast):
        cast.agent.add("Use npm", conflicts_with=cast.pin("Use pnpm"))
        [conflict] = cast.admin.agent.results("conflicts")
        response = cast.admin.agent.post(f"conflicts/{conflict['id']}/resolve", keep="new")
        assert refusal(response) == FORBIDDEN

    def test_manages_topics(self, cast):
        agent = cast.admin.agent
        one, other = (topic["id"] for topic in agent.results("topics")[:2])
        assert refusal(agent.patch(f"topics/{one}", name="New")) == FORBIDDEN
        assert refusal(agent.post(f"topics/{one}/merge", into=other)) == FORBIDDEN
        assert refusal(agent.delete(f"topics/{one}")) == FORBIDDEN


def test_no_route_lets_a_person_token_delete_permanently(cast):
    note_id = cast.pin("My word")
    for method, path in [*api_routes(id=note_id, key="k")] * 2:
        cast.admin.by_hand.send(method, path, {})
    assert Note.objects.filter(pk=note_id).exists()


def test_writes_are_limited_for_each_token_and_reads_are_not(cast, settings):
    settings.WRITE_RATE = 2
    responses = [cast.agent.post("notes", text=text) for text in "abc"]
    assert [response.status_code for response in responses] == [201, 201, 429]
    assert 0 < int(responses[2]["Retry-After"]) <= 60
    assert cast.agent.run()["full"] == 2
    assert cast.owner.api("agent").post("notes", text="c").status_code == 201
