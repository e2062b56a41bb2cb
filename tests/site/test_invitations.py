from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.test import Client
from django.utils import timezone

from memoryportal.workspaces import actions, invitations
from memoryportal.workspaces.models import Invitation
from tests.support.cast import run_jobs
from tests.support.forms import Admin
from tests.support.made_up import password


@pytest.mark.parametrize(
    "end",
    [
        lambda cast: Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda cast: Admin(cast.admin).act(
            "workspaces/invitation/", "withdraw", [Invitation.objects.get().pk]
        ),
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


def test_opening_ones_own_invitation_does_not_spend_it(cast):
    link = f"/join/{invitations.invite(cast.admin.actor, label='x', role='member')}/"
    assert "You are a member already" in cast.admin.browser.get(link).text
    assert cast.admin.browser.post(link).status_code == 302
    assert cast.outsider.browser.post(link).url == "/w/team/"


def test_joining_twice_at_once_has_one_result(cast):
    link = f"/join/{invitations.invite(cast.admin.actor, label='x', role='member')}/"
    form = {"username": "guest", "password1": password(), "password2": password()}
    for _click in range(2):
        assert Client().post(link, form, follow=True).redirect_chain[-1][0] == "/w/team/"
    assert Client().post(link, form | {"password1": "another"}).status_code == 404


def test_a_former_member_can_reset_their_password(cast, client, settings, mailoutbox):
    actions.set_email(cast.owner.user, "owner@example.com")
    actions.remove_member(cast.owner.member)
    settings.SENDS_EMAIL = True
    client.post("/password/reset/", {"email": "owner@example.com"})
    run_jobs()
    assert "/password/reset/" in mailoutbox[0].body
