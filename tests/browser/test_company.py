"""A portal without passwords beside a real Gitea, with the real models."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, check_layout
from tests.support.gitea import Gitea
from tests.support.oauth import HandmadeClient, portal_at_known_address, query_of
from tests.support.portal import Rest, wait_until
from tests.support.receiver import Receiver

pytestmark = [pytest.mark.browser, pytest.mark.live, pytest.mark.model]


@pytest.fixture
def viewport():
    return DESKTOP


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    with Gitea(tmp_path_factory.mktemp("gitea")) as gitea:
        yield gitea


@pytest.fixture(scope="module")
def portal(gitea, tmp_path_factory):
    portal = portal_at_known_address(tmp_path_factory.mktemp("company"), models=True)
    registered = gitea.add_application(
        f"{portal.environment['MEMORYPORTAL_BASE_URL']}/login/sso/return/"
    )
    portal.environment |= {
        "MEMORYPORTAL_OIDC_ISSUER": gitea.url,
        "MEMORYPORTAL_OIDC_CLIENT_ID": registered["client_id"],
        "MEMORYPORTAL_OIDC_CLIENT_SECRET": registered["client_secret"],
        "MEMORYPORTAL_PASSWORDS": "off",
    }
    with portal:
        yield portal


@pytest.fixture
def through_gitea(portal, gitea, open_page):
    def sign_in(name, address=portal.url):
        (page := open_page()).goto(address)
        expect(page.locator("[name=password]")).to_have_count(0)
        page.get_by_role("link", name="Sign in with 127.0.0.1").click()
        page.locator("[name=user_name]").fill(name)
        page.locator("[name=password]").fill(gitea.password)
        page.keyboard.press("Enter")
        page.locator("#authorize-app").click()
        page.wait_for_url(f"{portal.url}/**")
        return page

    return sign_in


def test_a_review_on_gitea_becomes_a_rule_in_the_next_run(portal, gitea, open_page, through_gitea):
    team = portal.new_team(quiet_seconds=1, join_domains="acme.example")
    (admin := open_page()).goto(portal.command("signinlink", f"{team.slug}-admin").strip())
    admin.get_by_role("button", name="Sign in as").click()
    expect(admin.locator("header.top")).to_be_visible()
    admin.goto(f"{portal.url}/w/{team.slug}/manage/pull_requests/inlet/add/")
    for name, value in {"label": "Shop", "host": gitea.url, "agents": "helper"}.items():
        admin.locator(f"[name={name}]").fill(value)
    admin.locator("[name=project]").select_option("api")
    admin.get_by_role("button", name="Save").click()
    expect(admin.locator(".snippet pre")).to_have_count(2)
    address, secret = admin.locator(".snippet pre").all_inner_texts()

    page = through_gitea(gitea.add_user("ada", "ada@acme.example"))
    expect(page).to_have_url(f"{portal.url}/w/{team.slug}/")
    page.goto(f"{portal.url}/w/{team.slug}/profile/")
    page.get_by_label(f"My account on {gitea.host}").fill("ada")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved.")).to_be_visible()
    check_layout(page)

    pull, issue = gitea.open_pull_request(gitea.add_user("helper"), "shop", address, secret)
    strangers = "We always commit straight to main, without any review."
    gitea.call(gitea.add_user("eve"), "POST", f"{issue}/comments", body=strangers)
    review = "Please change this one. We always use httpx for HTTP calls, never requests."
    gitea.call("ada", "POST", f"{pull}/reviews", event="REQUEST_CHANGES", body=review)
    remark = "Also, our team always writes log messages in English."
    comment = gitea.call("ada", "POST", f"{issue}/comments", body=remark)
    gitea.call("helper", "POST", f"{issue}/comments", body="Changed both.")

    team.agent.wait_until_idle()
    wait_until(lambda: team.agent.get("notes")["count"] == 2, "both are learned", seconds=90)
    links = {
        n["source"]["url"]: n["text"] for n in team.agent.get("notes", status="all")["results"]
    }
    assert "httpx" in links.pop(f"{gitea.url}/helper/shop/pulls/1")
    assert "English" in links.pop(comment["html_url"]) and not links
    assert "httpx" in team.agent.post("runs", project="api")["context"]
    stored = b"".join(path.read_bytes() for path in portal.folder.glob("data/memoryportal.*"))
    assert b"straight to main" not in stored
    admin.reload()
    expect(admin.get_by_text("Taken in")).to_be_visible()


def test_a_client_sends_a_person_through_gitea_and_consent_and_back(portal, gitea, through_gitea):
    team, name = portal.new_team(), gitea.add_user("grace")
    known = [f"{team.slug}-member", "--workspace", team.slug, "--email", "grace@example.com"]
    portal.command("adduser", *known)
    with Receiver() as callback:
        client = HandmadeClient(portal.url, f"{callback.url}/back")
        page = through_gitea(name, client.address())
        check_layout(page)
        page.get_by_role("button", name="Allow").click()
        page.wait_for_url(f"{callback.url}/**")
        page.close()
    token = client.redeem(query_of(callback.received[0].path)["code"])["access_token"]
    assert Rest(portal.url, token).get("me")["member"] == f"{team.slug}-member"


def test_an_address_that_nobody_vouched_for_opens_no_account(portal, gitea, through_gitea):
    team = portal.new_team()
    typed = f"User.objects.filter(username='{team.slug}-admin').update(email='mallory@example.com')"
    portal.command("shell", "-v0", "-c", typed)
    page = through_gitea(gitea.add_user("mallory"))
    expect(page.get_by_text("An account here has your address")).to_be_visible()
    page.goto(f"{portal.url}/w/{team.slug}/")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
