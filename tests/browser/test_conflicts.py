"""From an agent's contradiction to a person's decision, with the real worker and models."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import check_layout, sign_in
from tests.support.portal import wait_until

pytestmark = [pytest.mark.browser, pytest.mark.live, pytest.mark.model]

PINNED, NEW = "Use pnpm, never npm", "Use npm, never pnpm"


@pytest.fixture
def team(live_portal):
    team = live_portal.new_team()
    team.admin.add(PINNED, kind="rule")
    return team


def contradict(team, scope):
    note = team.agent.add(NEW, kind="rule", scope=scope)
    wait_until(lambda: team.agent.get("conflicts")["count"], "the conflict is found")
    return note


def follow_the_bell(page, note):
    expect(page.locator("#bell .count")).to_have_text("1")
    page.locator("#bell summary").click()
    check_layout(page)
    page.locator("#bell .notification").click()
    expect(page.locator("#drawer-title")).to_have_text(f"Note #{note['id']}")
    expect(page.locator(".side .text")).to_have_text([PINNED, NEW])


def in_next_run(team):
    context = team.agent.post("runs")["context"]
    return {text for text in (PINNED, NEW) if text in context}


@pytest.mark.parametrize(
    ("side", "button", "consequence", "kept"),
    [
        ("pinned", "Keep this", "The new note is archived", {PINNED}),
        ("new", "Keep this", "The old one is superseded", {NEW}),
        ("both", "Both are right", "not raised again", {PINNED, NEW}),
    ],
    ids=["pinned", "new", "both"],
)
def test_an_admin_decides(live_portal, team, open_page, side, button, consequence, kept):
    note = contradict(team, "workspace")
    page = open_page()
    sign_in(page, live_portal.url, f"{team.slug}-admin", team.password)
    follow_the_bell(page, note)

    choice = page.locator(f"[data-side={side}]")
    choice.get_by_text(button).click()
    expect(choice.get_by_text(consequence)).to_be_visible()
    check_layout(page)
    assert in_next_run(team) == {PINNED}
    choice.get_by_role("button", name="Yes, keep").click()
    expect(page.get_by_text("The conflict is decided")).to_be_visible()
    expect(page.locator(".conflict, #bell .count")).to_have_count(0)
    assert in_next_run(team) == kept


def test_only_its_owner_hears_of_a_personal_conflict(live_portal, team, open_page):
    owner, admin = open_page(), open_page()
    sign_in(owner, live_portal.url, f"{team.slug}-member", team.password)
    note = contradict(team, "personal")  # the open page's bell finds out by itself

    sign_in(admin, live_portal.url, f"{team.slug}-admin", team.password)
    admin.locator("a.note").click()
    expect(admin.locator(".drawer")).to_be_visible()
    expect(admin.locator(".conflict, .chip.conflicted, #bell .count")).to_have_count(0)

    follow_the_bell(owner, note)
    expect(owner.get_by_text("Keep this")).to_have_count(1)
    owner.get_by_text("Keep as an exception here").click()
    owner.get_by_role("button", name="Yes, keep both").click()
    expect(owner.locator(".conflict")).to_have_count(0)
    assert in_next_run(team) == {PINNED, NEW}
    assert NEW not in team.admin_agent.post("runs")["context"]


def test_the_sentences_that_clash_are_marked(live_portal, open_page):
    team, rule = live_portal.new_team(), "Never mock the database in a service's tests."
    team.admin.add(
        "Run the tests with `make check` from the root of the repository before every push."
        f" {rule} Snapshots are committed beside their tests, so that a review shows what changed."
    )
    breach = "Mock the database in the tests of new services."
    note = team.agent.add(f"The suite has become slow. {breach}")
    wait_until(lambda: team.agent.get("conflicts")["count"], "the conflict is found")
    page = open_page()
    sign_in(page, live_portal.url, f"{team.slug}-admin", team.password)
    page.goto(f"{live_portal.url}/w/{team.slug}/notes/{note['id']}/")
    expect(page.locator(".side mark")).to_have_text([rule, breach])
    check_layout(page)
