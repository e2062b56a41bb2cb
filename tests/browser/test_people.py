import pytest
from playwright.sync_api import expect

from tests.support.made_up import password

pytestmark = [pytest.mark.browser, pytest.mark.live]


def invitation_from(page):
    page.goto(f"{page.url}manage/workspaces/member/")
    page.get_by_role("link", name="Invite someone").click()
    page.get_by_label("Who it is for").fill("A colleague")
    page.get_by_role("button", name="Save").click()
    return page.locator("#invitation").inner_text()


def test_an_invited_person_joins_and_the_link_is_spent(team, visit, open_page):
    team.agent.add("What the team knows")
    link, guest = invitation_from(visit("admin")), open_page()
    guest.goto(link)
    guest.get_by_label("Username").fill(f"{team.slug}-guest")
    for field in guest.locator("[type=password]").all():
        field.fill(password())
    guest.get_by_role("button", name="Create account and join").click()
    expect(guest.locator("a.note .text")).to_have_text(["What the team knows"])
    expect(guest.get_by_role("link", name="Admin")).to_have_count(0)
    guest.goto(link)
    expect(guest.get_by_text("has been used or has expired")).to_be_visible()


def test_a_person_in_two_workspaces_switches_between_them(portal, team, visit):
    other = portal.new_team()
    team.agent.add("At home")
    other.agent.add("Next door")
    page = visit("member")
    page.goto(invitation_from(visit("admin", team=other)))
    page.get_by_role("button", name="Join as").click()
    expect(page.locator("a.note .text")).to_have_text(["Next door"])
    page.locator("#account summary").click()
    page.get_by_role("link", name="Switch to").click()
    expect(page.locator("a.note .text")).to_have_text(["At home"])


def test_a_member_proposes_a_personal_note_and_an_admin_accepts(team, visit):
    team.member.add("Write dates as ISO", scope="personal")
    member = visit("member")
    member.locator("a.note").click()
    member.get_by_text("Share", exact=True).click()
    member.get_by_role("button", name="Propose to the admins").click()
    expect(member.get_by_text("You have proposed this note")).to_be_visible()

    admin = visit("admin")
    admin.get_by_role("link", name="1 note is proposed").click()
    admin.get_by_role("button", name="Accept and pin").click()
    expect(admin.get_by_text("Nothing needs you")).to_be_visible()
    assert "pinned] Write dates as ISO" in team.admin_agent.post("runs")["context"]


def test_a_member_finds_no_control_for_a_shared_note_and_is_refused_if_they_make_one(team, visit):
    shared = team.agent.add("Shared")
    team.agent.add("Mine", scope="personal")
    page = visit("member")
    page.locator(f"#note-{shared['id']}").click()
    expect(page.locator(".drawer .lead")).to_have_text("Shared")
    expect(page.locator(".drawer").locator("button, summary")).to_have_count(0)

    page.get_by_role("link", name="Close").click()
    page.get_by_role("link", name="Mine").click()
    forge = "(form, id) => { form.action = `../${id}/`; htmx.process(form.parentNode); }"
    page.locator("form.actions").evaluate(forge, shared["id"])
    page.get_by_role("button", name="Archive").click()
    expect(page.get_by_text("Only an admin can change shared notes")).to_be_visible()
    assert team.agent.get(f"notes/{shared['id']}")["status"] == "active"


def test_a_failed_request_and_an_expired_sign_in_say_so(team, visit, browser_errors):
    team.agent.add("A note")
    page = visit("member")
    page.context.set_offline(True)
    page.locator("a.note").click()
    expect(page.get_by_text("That did not go through")).to_be_visible()
    page.context.set_offline(False)
    page.context.clear_cookies()
    page.locator("a.note").click()
    expect(page.get_by_text("Your sign-in has expired")).to_be_visible()
    browser_errors.clear()  # being offline is one
