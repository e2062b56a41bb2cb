import re

from tests.support.forms import Admin, said

MEMBERS, SETTINGS = "workspaces/member/", "workspaces/workspace/"


def test_settings_are_saved_or_refused_whole(cast, admin):
    refused = admin.save(SETTINGS, name="New", max_notes=0)
    assert refused.status_code == 400 and 'id="id_max_notes_error"' in refused.text
    assert cast.workspace.name == "team"
    cast.agent.add("Provisional")
    admin.save(SETTINGS, name="New", require_confirmation="on")
    assert cast.workspace.name == "New" and "Provisional" not in cast.agent.context()
    history = admin.get(f"{SETTINGS}{cast.workspace.pk}/history/").text
    assert "Require confirmation:</span> <del>Off</del> → <ins>On</ins>" in history


def test_a_role_takes_effect_at_once_and_the_last_admin_stays(cast, admin):
    def may_pin():
        return cast.owner.by_hand.post("notes", text="Mine", scope="workspace").status_code != 403

    for action, expected in (("promote", True), ("demote", False)):
        assert may_pin() != expected
        admin.act(MEMBERS, action, [cast.owner.member_id])
        assert may_pin() == expected
    assert "only admin" in said(admin.act(MEMBERS, "demote", [cast.admin.member_id]))
    assert (
        "only admin" in admin.save(f"{MEMBERS}{cast.admin.member_id}/change/", role="member").text
    )
    admin.act(MEMBERS, "demote", [cast.outsider.member_id])
    assert cast.outsider.member.is_admin


def test_an_admin_who_steps_down_lands_on_a_page_that_is_still_theirs(cast):
    answer = Admin(cast.superuser).act(MEMBERS, "demote", [cast.superuser.member_id])
    assert answer.redirect_chain[-1][0] == "/w/team/"


def test_a_members_password_and_address_cannot_be_set(cast, admin):
    typed = {"password": "x", "password1": "x", "email": "admin@example.com", "is_superuser": "on"}
    before = vars(cast.owner.member.user) | {"_state": None}
    admin.save(f"{MEMBERS}{cast.owner.member_id}/change/", **typed)
    assert vars(cast.owner.member.user) | {"_state": None} == before


def test_removing_asks_first_and_tells_the_other_admins(cast, admin):
    other, agent = cast.superuser, cast.agent
    page = admin.act(MEMBERS, "remove", [cast.owner.member_id])
    assert agent.get("me").status_code == 200
    admin.go_on(page)
    assert agent.get("me").status_code == 401
    assert cast.admin.agent.results("notifications") == []
    assert other.agent.results("notifications")[0]["message"].endswith("workspace. (owner)")
    assert admin.rows(MEMBERS, state="removed") == [cast.owner.member_id]


def test_an_admin_revokes_anyones_token_after_a_confirmation(cast, admin):
    agent, stranger = cast.agent, cast.outsider.agent
    ids = [person.member.tokens.get().pk for person in (cast.owner, cast.outsider)]
    page = admin.act("workspaces/token/", "revoke", ids)
    assert agent.get("me").status_code == 200
    admin.go_on(page)
    assert [api.get("me").status_code for api in (agent, stranger)] == [401, 200]
    assert "Revoked" in admin.get(f"workspaces/token/{ids[0]}/history/").text


def test_an_invitations_link_is_shown_once(cast, admin, client):
    page = admin.save("workspaces/invitation/add/", label="A colleague", role="member").text
    link = re.search(r"/join/\w+/", page)[0]
    assert client.get(link).status_code == 200
    [invitation] = admin.rows("workspaces/invitation/")
    assert link not in admin.get(f"workspaces/invitation/{invitation}/change/").text
