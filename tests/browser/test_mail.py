"""Mail from a running portal through a real SMTP server, and its links in a browser."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, sign_in
from tests.support.made_up import password
from tests.support.mailpit import Mailpit
from tests.support.portal import Portal, wait_until

pytestmark = [pytest.mark.browser, pytest.mark.live]


@pytest.fixture
def viewport():
    return DESKTOP


@pytest.fixture(scope="module")
def mailpit(tmp_path_factory):
    if not shutil.which("mailpit"):
        pytest.skip("Mailpit is not on PATH. conda-forge has it.")
    with Mailpit(tmp_path_factory.mktemp("mailpit")) as server:
        yield server


@pytest.fixture(scope="module")
def portal(mailpit, tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("mailing"), **mailpit.settings()) as portal:
        yield portal


def give_address(page, address):
    home = page.url
    page.goto(f"{home}profile/")
    page.get_by_label("E-mail address").fill(address)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.goto(home)


def invite(page, address):
    page.goto(f"{page.url}manage/workspaces/invitation/add/")
    page.get_by_label("Who it is for").fill("A colleague")
    page.get_by_label("E-mail address").fill(address)
    page.get_by_role("button", name="Save").click()


def link_in(mail, portal):
    return portal.url + urlsplit(re.search(r"http\S+", mail["Text"])[0]).path


def test_a_notification_holds_no_note_text_and_opens_the_conflict(portal, mailpit, team, visit):
    page = visit("admin")
    give_address(page, "admin@example.com")
    team.agent.add("Use npm", conflicts_with=team.admin.add("Use pnpm")["id"])
    mail = mailpit.wait_for("admin@example.com")
    assert "contradicts a pinned note" in mail["Subject"] and "npm" not in mail["Text"]
    page.goto(link_in(mail, portal))
    expect(page.locator(".conflict")).to_contain_text("Use npm")


def test_an_invitation_arrives_and_lets_its_reader_join(portal, mailpit, visit, open_page):
    invite(page := visit("admin"), "guest@example.com")
    expect(page.get_by_text("has been sent by e-mail")).to_be_visible()
    (guest := open_page()).goto(link_in(mailpit.wait_for("guest@example.com"), portal))
    expect(guest.get_by_role("button", name="Create account and join")).to_be_visible()


def test_a_reset_link_sets_a_new_password(portal, mailpit, team, visit, open_page):
    give_address(visit("member"), "member@example.com")
    (page := open_page()).goto(f"{portal.url}/password/reset/")
    page.get_by_label("E-mail address").fill("member@example.com")
    page.locator("button.primary").click()
    page.goto(link_in(mailpit.wait_for("member@example.com"), portal))
    for field in page.locator("[type=password]").all():
        field.fill(password())
    page.locator("button.primary").click()
    expect(page.get_by_text("Your password has been changed")).to_be_visible()
    sign_in(page, portal.url, f"{team.slug}-member", password())


def test_a_wrong_login_is_told_to_the_admin(mailpit, open_page, tmp_path):
    with Portal(tmp_path, **mailpit.settings(password="wrong")) as portal:
        team, page = portal.new_team(), open_page()
        sign_in(page, portal.url, f"{team.slug}-admin", team.password)
        give_address(page, "unreached@example.com")
        team.agent.add("Use npm", conflicts_with=team.admin.add("Use pnpm")["id"])
        invite(page, "unreached@example.com")
        expect(page.get_by_text("The e-mail did not go out")).to_be_visible()
        expect(page.locator("#invitation")).to_contain_text("/join/")
        review = f"{portal.url}/w/{team.slug}/manage/"
        wait_until(lambda: "SMTPAuthenticationError" in page.goto(review).text(), "it is listed")
    assert mailpit.received("unreached@example.com") == []
