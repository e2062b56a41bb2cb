"""An admin's work on a workspace of 1,000 notes."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import check_layout

pytestmark = [pytest.mark.browser, pytest.mark.live]

ROOT = str(Path(__file__).parents[2])
FILL = "from tests.support.busy import fill; fill({slug!r}, 1000)"


@pytest.fixture
def busy_team(portal):
    team = portal.new_team(max_notes=2_000)
    portal.command("shell", "--pythonpath", ROOT, "-c", FILL.format(slug=team.slug))
    return team


class Desk:
    def __init__(self, page):
        self.page = page
        page.get_by_role("link", name="Admin").click()

    def open(self, section):
        if (menu := self.page.locator("summary", has_text="Admin sections")).is_visible():
            menu.click()
        sections = self.page.get_by_role("navigation", name="Admin sections")
        self.follow(sections.get_by_role("link", name=section, exact=True))

    def follow(self, control):
        with self.page.expect_navigation():
            control.first.click()
        check_layout(self.page)

    def press(self, name):
        self.follow(self.page.get_by_role("button", name=name, exact=True))

    def search(self, words):
        self.page.get_by_role("searchbox").fill(words)
        self.press("Search")

    def filter(self, name, choice):
        self.page.locator(".filter summary", has_text=name).click()
        self.follow(self.page.locator(".filter[open]").get_by_role("link", name=choice))

    def choose(self, action, *rows):
        for row in rows:
            self.page.locator("tbody tr", has_text=row).get_by_role("checkbox").check()
        self.page.locator("[name=action]").select_option(label=action)
        self.press("Go")

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()


def test_an_admin_looks_after_a_thousand_notes(busy_team, visit):
    team, page = busy_team, visit("admin", team=busy_team)
    desk = Desk(page)

    desk.open("Notes")
    desk.search("ODEME 123")
    desk.filter("Kind", "rule")
    expect(page.locator("tbody .text")).to_have_text(
        ["Ödeme step 123 of the checkout needs a test."]
    )

    desk.open("Notes")
    desk.search("legacy")
    page.locator("#action-toggle").check()
    page.get_by_role("button", name="Select all 200 notes").click()
    desk.choose("Archive")
    desk.press("Archive")
    desk.sees("200 notes archived.")
    assert team.agent.get("notes", status="archived")["count"] == 200

    desk.open("Topics")
    desk.choose("Merge…", "Writing")
    page.get_by_label("Merge into").select_option(label="Code")
    desk.press("Preview")
    desk.sees("notes move from “Writing” to “Code”.")
    desk.press("Merge topics")
    desk.choose("Rename…", "Code")
    page.get_by_label("New name").fill("Engineering")
    desk.press("Preview")
    desk.press("Rename")
    assert team.agent.get("notes", topic="Writing")["results"][0]["topic"] == "Engineering"

    desk.open("Review")
    expect(page.locator(".queue")).to_have_count(5)
    page.locator("[data-side=pinned] summary").click()
    for button in ("Yes, keep the pinned note", "Accept and pin", "Both are right", "Approve"):
        desk.press(button)
    desk.press("Try again now")
    desk.sees("Nothing needs you")

    desk.open("Runs")
    desk.follow(page.locator("tbody th a"))
    desk.search("stylesheet")
    desk.sees("It is for runs in web only.")

    desk.open("Projects")
    desk.follow(page.get_by_role("link", name="web", exact=True))
    page.get_by_label("Restricted").check()
    desk.press("Save")
    found = [api.get("notes", q="stylesheet")["count"] for api in (team.admin, team.agent)]
    assert found == [1, 0]


def test_the_keyboard_reaches_a_filter_and_an_action(team, visit):
    team.agent.add("A rule", kind="rule")
    team.agent.add("A fact", kind="fact")
    page = visit("admin")
    page.goto(f"{page.url}manage/notes/note/")

    def tab_to(selector):
        for _press in range(80):
            page.keyboard.press("Tab")
            if page.locator(selector).first.evaluate("(each) => each === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {selector}.")

    tab_to(".filter summary:has-text('Kind')")
    page.keyboard.press("Enter")
    tab_to(".filter[open] a:has-text('rule')")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    tab_to(".action-select")
    page.keyboard.press("Space")
    tab_to("[name=action]")
    page.keyboard.type("Pin")
    tab_to("[name=index]")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 note pinned.")).to_be_visible()
