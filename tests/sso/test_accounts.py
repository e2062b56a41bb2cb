"""Authlib against a provider that says what a test tells it to. Gitea is in tests/browser."""

from urllib.parse import parse_qs, urlsplit

import pytest
from django.test import Client

from memoryportal.sso.models import Identity
from memoryportal.workspaces import actions, invitations, sign_in_links
from memoryportal.workspaces.models import User
from tests.support.gitea import free_port
from tests.support.provider import Provider

ADDRESS = "owner@example.com"


@pytest.fixture
def provider(settings):
    with Provider() as provider:
        settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID = provider.url, "portal"
        yield provider


@pytest.fixture
def come(provider):
    def come(browser=None, *, next="/", state=None, **claims):
        start = browser.post if browser else (browser := Client()).get
        asked = parse_qs(urlsplit(start(f"/login/sso/?next={next}").url).query)
        assert asked["code_challenge_method"] == ["S256"]
        usual = {"sub": "1", "email": ADDRESS, "email_verified": True, "nonce": asked["nonce"][0]}
        provider.claims = usual | claims
        response = browser.get(
            "/login/sso/return/", {"code": "c", "state": state or asked["state"]}
        )
        user = User.objects.filter(pk=browser.session.get("_auth_user_id")).first()
        return response, user

    return come


def test_a_verified_address_leads_to_its_account_once_and_then_the_identity_does(cast, come):
    actions.set_email(cast.owner.user, "Owner@Example.com", vouched_for=True)
    response, user = come(next="/w/team/tokens/")
    assert (response.url, user) == ("/w/team/tokens/", cast.owner.user)
    assert come(email="new@example.com", email_verified=False)[1] == cast.owner.user
    assert come(sub="2")[1] is None
    assert come(next="//elsewhere.example/")[0].url == "/"


@pytest.mark.parametrize("verified", [False, "false", None])
def test_an_unverified_address_takes_over_nothing_and_joins_nothing(cast, come, verified):
    actions.set_email(cast.owner.user, ADDRESS, vouched_for=True)
    cast.configure(join_domains="example.com")
    response, user = come(email_verified=verified, preferred_username="owner")
    assert (response.status_code, user) == (403, None) and "not verified" in response.text
    assert not Identity.objects.exists() and User.objects.count() == 2


def test_an_address_that_a_member_typed_in_leads_nowhere_until_they_link(cast, come):
    actions.set_email(cast.owner.user, "was@example.com", vouched_for=True)
    cast.owner.browser.post("/w/team/profile/", {"email": ADDRESS})
    response, user = come()
    assert user is None and "under Profile" in response.text
    come(cast.owner.browser)
    assert come()[1] == cast.owner.user
    assert come(cast.admin.browser)[0].status_code == 403


def test_a_domain_lets_its_people_join_but_not_come_back_after_removal(cast, come):
    assert come()[0].status_code == 403
    cast.configure(join_domains="other.example, @Example.com")
    assert come(email="someone@sub.example.com")[1] is None
    user = come(preferred_username="Admin")[1]
    assert (user.username, user.memberships.get().role) == ("Admin-2", "member")
    actions.remove_member(user.memberships.get())
    assert come()[1] == user and user.memberships.get().removed_at
    User.objects.filter(pk=user.pk).update(is_active=False)
    assert come()[1] is None


def test_an_invitation_needs_no_address_and_makes_one_account(cast, come):
    link = f"/join/{invitations.invite(cast.admin.actor, label='Guest', role='admin')}/"
    response, user = come(next=link, email_verified=False, preferred_username="guest")
    assert (response.url, user.email, user.memberships.get().role) == ("/", "", "admin")
    assert come(next=link, sub="2", email_verified=False)[1] is None and User.objects.count() == 3


@pytest.mark.parametrize(
    "fault",
    [
        {"state": "x"},
        {"nonce": "x"},
        {"aud": "x"},
        {"iss": "https://x.example"},
        {"exp": 1},
        {"forged": 1},
    ],
    ids=lambda fault: min(fault),
)
def test_an_answer_that_is_not_the_providers_to_us_signs_nobody_in(cast, come, fault):
    actions.set_email(cast.owner.user, ADDRESS, vouched_for=True)
    response, user = come(**fault)
    assert (response.status_code, user) == (403, None)


def test_without_passwords_and_provider_the_operators_link_still_signs_in(cast, settings, client):
    cast.admin.user.set_password("right")
    cast.admin.user.save()
    settings.USES_PASSWORDS, settings.OIDC_ISSUER = False, f"http://127.0.0.1:{free_port()}"
    assert client.get("/login/sso/").status_code == 503
    assert 'name="password"' not in client.get("/login/").text
    client.post("/login/", {"username": "admin", "password": "right"})
    key = invitations.invite(cast.admin.actor, label="Guest", role="member")
    client.post(f"/join/{key}/", {"username": "new", "password1": key, "password2": key})
    assert (
        "_auth_user_id" not in client.session and client.get("/password/reset/").status_code == 404
    )

    link = sign_in_links.link_for(cast.admin.user).removeprefix(settings.BASE_URL)
    assert client.get(link).status_code == 200 and "_auth_user_id" not in client.session
    assert client.post(link, follow=True).request["PATH_INFO"] == "/w/team/"
    assert Client().post(link).status_code == 404


def test_it_is_off_until_configured(db, client):
    assert (
        client.get("/login/sso/").status_code == 404 and "/sso/" not in client.get("/login/").text
    )
