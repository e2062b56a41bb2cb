import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import check_layout

pytestmark = [pytest.mark.browser, pytest.mark.live]


@pytest.mark.parametrize("locale", ["en", "tr"])
def test_awkward_notes_are_shown_whole_and_as_text(team, visit, locale):
    texts = [
        "W" * 500,
        "https://example.com/" + "a-long-path/" * 30,
        "<script>alert(1)</script> <b>bold</b>",
        ("Çalışma kuralları şöyledir. " * 18)[:500].strip(),
        "デプロイは火曜日に行います。" * 8,
        "لا ننشر يوم الجمعة",
    ]
    for text in texts:
        team.agent.add(text, topic="T" * 60, resources=["r" * 200], quote="q" * 300)
    page = visit("admin", locale=locale)
    expect(page.locator("a.note .text")).to_have_text(texts[::-1])
    page.locator(".search summary").click()
    check_layout(page)
    page.locator("a.note").last.click()
    page.locator(".fold summary").first.click()
    check_layout(page)


def test_a_member_searches_filters_and_manages_a_personal_note(team, visit, portal):
    team.agent.add("Dağıtım salı yapılır", kind="rule")
    team.agent.add("The logo is green", kind="fact")
    page = visit("member")
    page.evaluate("window.samePage = true")
    notes, drawer = page.locator("a.note .text"), page.locator(".drawer")

    page.get_by_role("link", name="Add note").click()
    drawer.get_by_label("Note", exact=True).fill("x" * 501)
    drawer.get_by_role("button", name="Save").click()
    expect(drawer).to_contain_text("the limit is 500")
    expect(drawer).to_contain_text("501 / 500")
    check_layout(page)
    drawer.get_by_label("Note", exact=True).fill("I like short answers")
    drawer.get_by_role("button", name="Save").click()
    expect(notes).to_have_count(3)

    page.get_by_role("searchbox").fill("DAGITIM")
    expect(notes).to_have_text(["Dağıtım salı yapılır"])
    page.get_by_role("searchbox").fill("")
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Scope").select_option("personal")
    expect(notes).to_have_text(["I like short answers"])
    notes.click()
    drawer.get_by_role("button", name="Archive").click()
    expect(drawer.get_by_role("button", name="Restore")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    notes.click()
    expect(drawer.get_by_role("button", name="Unpin")).to_be_visible()
    assert page.evaluate("window.samePage")

    page.reload()
    expect(page).to_have_url(re.compile(r"/notes/\d+/\?scope=personal"))
    drawer.get_by_text("Delete permanently").click()
    expect(drawer).to_contain_text("Backups and Git history keep their copies")
    drawer.get_by_role("button", name="Yes, delete for good").click()
    expect(page.get_by_text("No note matches")).to_be_visible()
    stored = b"".join(path.read_bytes() for path in portal.folder.glob("data/*.sqlite3*"))
    assert b"logo is green" in stored and b"short answers" not in stored


def test_an_admin_renames_merges_and_deletes_topics(team, visit):
    ids = [team.agent.add(text, topic="Code")["id"] for text in ("One", "Two")]
    page = visit("admin")
    page.get_by_role("link", name="Settings").click()
    check_layout(page)
    page.get_by_role("link", name="Edit Code").click()
    # The list has a Name field too.
    expect(page.get_by_label("Name")).to_have_value("Code")
    page.get_by_label("Name").fill("Engineering")
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Edit Engineering").click()
    check_layout(page)
    page.get_by_label("Merge into").select_option(label="Environment")
    page.get_by_role("button", name="Merge…").click()
    expect(page.get_by_text("2 notes will move to “Environment”.")).to_be_visible()
    check_layout(page)
    page.get_by_role("button", name="Merge topics").click()

    page.get_by_role("link", name="Edit Environment").click()
    page.get_by_role("link", name="Delete…").click()
    expect(page.get_by_text("2 notes will move to the Inbox.")).to_be_visible()
    page.get_by_role("button", name="Delete topic").click()
    expect(page.get_by_text("Topic deleted")).to_be_visible()
    assert [team.agent.get(f"notes/{pk}")["topic"] for pk in ids] == ["Inbox", "Inbox"]


def test_notes_are_moved_archived_and_restored_in_bulk(portal, team, visit):
    for text in ("One", "Two", "Three"):
        team.agent.add(text)
    page = visit("admin")
    page.goto(f"{page.url}?view=list")

    def press(button, said):
        page.locator(".bulk").get_by_role("button", name=button).click()
        expect(page.get_by_text(said)).to_be_visible()

    for text in ("One", "Two"):
        page.get_by_role("checkbox", name=text).check()
    page.get_by_label("Move to topic").select_option("Code")
    press("Move", "2 notes moved")
    assert team.agent.get("notes", topic="Code")["count"] == 2
    page.get_by_label("Select all on this page").check()
    press("Archive", "3 notes archived")
    page.get_by_role("link", name="Archive").click()
    page.get_by_role("checkbox", name="Three").check()
    press("Restore", "1 note restored")
    assert [note["text"] for note in team.agent.get("notes")["results"]] == ["Three"]


def test_a_stale_note_is_approved(portal, team, visit):
    note = team.agent.add("Unused for long")
    make_stale = f"Note.objects.filter(pk={note['id']}).update(status='stale')"
    portal.command("shell", "-c", make_stale)
    page = visit("admin")
    page.get_by_role("link", name="Unused for long Stale").click()
    page.locator(".drawer").get_by_role("button", name="Approve").click()
    expect(page.get_by_text("1 note approved")).to_be_visible()
    assert "Unused for long" in team.agent.post("runs")["context"]
