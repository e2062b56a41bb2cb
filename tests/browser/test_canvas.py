import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, check_layout

pytestmark = [
    pytest.mark.browser,
    pytest.mark.live,
    pytest.mark.parametrize("viewport", [DESKTOP], ids=["desktop"]),
]


def test_back_reload_and_a_pasted_link_restore_topic_filters_and_note(team, visit):
    team.agent.add("A code rule", kind="rule", topic="Code")
    team.agent.add("A code fact", kind="fact", topic="Code")
    team.admin.add("A pinned word", kind="rule", topic="Writing")
    page = visit("member")
    page.evaluate("window.samePage = true")
    notes = page.locator("a.note .text")

    page.get_by_role("link", name="Code 2").click()
    expect(notes).to_have_count(2)
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Kind").select_option("rule")
    expect(page.get_by_role("link", name="Code 1")).to_have_attribute("aria-current", "true")
    page.locator("a.note").press("Enter")
    expect(page.locator(".drawer")).to_be_focused()
    assert page.evaluate("window.samePage")

    pasted = page.context.new_page()
    pasted.goto(page.url)
    page.reload()
    for same in (page, pasted):
        expect(same.locator("a.note .text, .drawer .lead")).to_have_text(["A code rule"] * 2)
        expect(same.locator("#filter-topic")).to_have_value("Code")
    page.go_back()
    expect(page.locator("a.note .text, .drawer")).to_have_text(["A code rule"])
    page.wait_for_load_state()
    page.go_back()
    expect(notes).to_have_count(2)

    page.get_by_role("link", name="All topics").click()
    expect(notes).to_have_count(3)
    page.get_by_role("link", name="Show only these").click()
    expect(notes).to_have_text(["A code fact", "A code rule"])
    page.locator("a.note").first.click()
    expect(page.locator(".drawer")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("a.note").first).to_be_focused()


def test_it_stays_readable_with_300_long_notes_in_one_topic(team, visit):
    for number in range(300):
        team.agent.add(
            f"{number} {'is a rather long note. ' * 25}"[:500], topic="People", kind="fact"
        )
    page = visit("member")
    page.get_by_role("link", name="People 300").click()
    expect(page).to_have_url(re.compile("topic=People"))
    page.get_by_role("link", name="Next").scroll_into_view_if_needed()
    for always_there in (".tree .chosen", ".legend"):
        expect(page.locator(always_there)).to_be_in_viewport(ratio=1)
    check_layout(page)
    page.get_by_role("link", name="Next").click()
    expect(page.locator("a.note").first).to_contain_text("269 is")
    expect(page.locator("a.note").first).to_be_in_viewport()


def test_metrics_explain_themselves_and_stay_hidden_for_the_person(team, visit):
    team.agent.add("A note")
    page = visit("member")
    page.locator("[data-metric=archived]").focus()
    expect(page.get_by_role("tooltip")).to_contain_text("0 of the 1 notes")
    page.get_by_role("button", name="Hide metrics").click()
    expect(page.locator(".metrics")).to_have_count(0)
    expect(visit("member").get_by_role("button", name="Show metrics")).to_be_visible()
    expect(visit("admin").locator(".metrics")).to_be_visible()


def test_times_are_in_the_viewers_zone(team, visit):
    written = team.agent.add("A note")["source"]["at"]
    page = visit("member", timezone_id="Asia/Tokyo", locale="tr")
    page.locator("a.note").click()
    hour = (int(written[11:13]) + 9) % 24
    expect(page.locator(".trail time").first).to_contain_text(f"{hour:02}:{written[14:16]}")
