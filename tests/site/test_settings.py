import html
import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.utils import timezone

from memoryportal.workspaces import actions, invitations
from memoryportal.workspaces.models import Invitation, Workspace
from notes.models import Run
from tests.support.made_up import password

MEMBERS = "/w/team/members/"


@pytest.mark.parametrize("page", ["topics", "projects", "members", "settings", "proposals"])
def test_settings_are_for_admins(cast, page):
    url = f"/w/team/{page}/"
    assert cast.admin.browser.get(url).status_code == 200
    assert cast.owner.browser.get(url).status_code == 403
    assert cast.owner.browser.post(url, {"promote": cast.owner.member_id}).status_code == 403


def test_limits_are_saved_or_refused_whole(cast):
    values = {name: getattr(cast.workspace, name) for name in Workspace.SETTINGS} | {"name": "New"}
    assert (
        cast.admin.browser.post("/w/team/settings/", values | {"max_notes": 0}).status_code == 400
    )
    assert cast.workspace.name == "team"
    cast.agent.add("Provisional")
    assert "Provisional" in cast.agent.context()
    cast.admin.browser.post("/w/team/settings/", values | {"require_confirmation": "on"})
    assert cast.workspace.name == "New" and "Provisional" not in cast.agent.context()


def test_a_new_project_can_be_used_at_once(cast):
    cast.agent.run()
    assert cast.admin.browser.post("/w/team/projects/", {"slug": "API"}).status_code == 400
    cast.admin.browser.post("/w/team/projects/", {"slug": "Shop"})
    assert cast.agent.submit("A note", project="shop")["note"]["project"] == "shop"


def test_a_projects_count_leaves_out_others_personal_notes(cast):
    cast.agent.add("Shared", project="api")
    cast.agent.add("Personal", project="api", scope="personal")
    assert re.findall(r"(\d+) notes?<", cast.admin.browser.get("/w/team/projects/").text) == [
        "1",
        "0",
    ]


def test_a_role_takes_effect_at_once_and_the_last_admin_stays(cast):
    def may_pin():
        return cast.owner.by_hand.post("notes", text="Mine", scope="workspace").status_code != 403

    for change, expected in (("promote", True), ("demote", False)):
        assert may_pin() != expected
        cast.admin.browser.post(MEMBERS, {change: cast.owner.member_id})
        assert may_pin() == expected
    for change in ("demote", "remove"):
        assert cast.admin.browser.post(MEMBERS, {change: cast.admin.member_id}).status_code == 400
    assert cast.admin.browser.post(MEMBERS, {"remove": cast.outsider.member_id}).status_code == 404
    cast.admin.browser.post(MEMBERS, {"remove": cast.owner.member_id})
    assert cast.owner.by_hand.get("me").status_code == 401


@pytest.mark.parametrize(
    "end",
    [
        lambda cast: Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda cast: cast.admin.browser.post(MEMBERS, {"withdraw": Invitation.objects.get().pk}),
        lambda cast: actions.remove_member(cast.superuser.member),
    ],
    ids=["expired", "withdrawn", "its maker left"],
)
def test_an_ended_invitation_makes_no_account(cast, client, end):
    link = f"/join/{invitations.invite(cast.superuser.actor, label='x', role='admin')}/"
    assert client.get(link).status_code == 200
    end(cast)
    form = {"username": "guest", "password1": password(), "password2": password()}
    assert client.post(link, form).status_code == 404
    assert not get_user_model().objects.filter(username="guest").exists()


def test_an_invitation_cannot_take_over_an_account(cast, client):
    link = f"/join/{invitations.invite(cast.admin.actor, label='x', role='member')}/"
    form = {"username": "Owner", "password1": password(), "password2": password()}
    assert client.post(link, form).status_code == 400
    assert not client.login(username="owner", password=password())


def test_the_preview_is_the_next_runs_text_and_starts_no_run(cast):
    cast.agent.add("Project <note>", project="api")
    cast.agent.add("Personal note", scope="personal")
    page = cast.owner.browser.get("/w/team/preview/?project=api").text
    assert not Run.objects.exists()
    shown = re.search(r'<pre id="context"[^>]*>(.*?)</pre>', page, re.S)[1]
    assert html.unescape(shown) == cast.agent.context(project="api")
