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


def test_the_list_keeps_its_place_and_selection_while_a_note_is_open(team, visit):
    for number in range(40):
        team.agent.add(f"Note {number}")
    page = visit("admin")
    page.goto(f"{page.url}?view=list")
    page.get_by_role("checkbox", name="Note 24").check()
    note = page.get_by_role("link", name="Note 22")
    note.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    note.click()
    expect(page.locator(".drawer .lead")).to_have_text("Note 22")
    assert page.evaluate("scrollY") == place > 0
    page.keyboard.press("Escape")
    expect(page.locator(".drawer")).to_have_count(0)
    assert page.evaluate("scrollY") == place
    expect(page.locator("[name=note]:checked")).to_have_count(1)

    page.get_by_label("Select all on this page").check()
    page.get_by_label("All 40 that match").check()
    check_layout(page)
    page.locator(".bulk").get_by_role("button", name="Archive").click()
    expect(page.get_by_text("40 notes archived")).to_be_visible()


def test_a_half_written_note_is_not_lost_without_a_question(team, visit):
    page, asked = visit("member"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Add note").click()
    field = page.locator(".drawer").get_by_label("Note", exact=True)
    field.press_sequentially("Half")
    page.keyboard.press("Escape")
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.assign('/'))")
    expect(field).to_have_value("Half")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("a.note .text")).to_have_text(["Half"])
    page.reload()
    assert asked == ["confirm", "beforeunload"]


def test_a_double_click_has_one_result(team, visit):
    note = team.agent.add("A note")
    page = visit("admin")
    page.locator("a.note").click()
    # Slowly, so that the second click meets the button that has taken this one's place.
    page.get_by_role("button", name="Pin").dblclick(delay=150)
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    page.get_by_role("link", name="Close").click()
    page.get_by_role("link", name="Tool access").click()
    page.get_by_label("Label").fill("Made once")
    page.get_by_role("button", name="Make token").dblclick()
    expect(page.locator("#secret")).to_be_visible()
    expect(page.get_by_text("Made once")).to_have_count(1)
    history = team.agent.get(f"notes/{note['id']}/history")["results"]
    assert [entry["event"] for entry in history] == ["created", "pinned"]


def test_pauses_while_typing_a_search_leave_no_history_entries(team, visit):
    for text in ("alpha", "beta"):
        team.agent.add(text)
    page = visit("member")
    entries = page.evaluate("history.length")
    for word in ("alpha", "beta"):
        page.get_by_role("searchbox").fill(word)
        expect(page.locator("a.note .text")).to_have_text([word])
    assert page.evaluate("history.length") == entries and "q=beta" in page.url


def test_back_undoes_a_chosen_filter_and_keeps_the_search(team, visit):
    team.agent.add("alpha rule", kind="rule")
    team.agent.add("alpha fact", kind="fact")
    team.agent.add("beta", kind="rule")
    page = visit("member")
    notes = page.locator("a.note .text")
    page.get_by_role("searchbox").fill("alpha")
    expect(notes).to_have_count(2)
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Kind").focus()
    page.get_by_label("Kind").select_option("rule")
    expect(notes).to_have_text(["alpha rule"])
    expect(page.get_by_label("Kind")).to_be_focused()

    page.go_back()
    expect(notes).to_have_count(2)
    expect(page.get_by_role("searchbox")).to_have_value("alpha")
    expect(page.locator("#filter-kind")).to_have_value("")
