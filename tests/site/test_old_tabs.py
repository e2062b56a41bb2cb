"""Pages that were opened before someone else changed what they show."""

import pytest

from notes.models import Note
from tests.support.cast import refusal, run_jobs
from tests.support.forms import form_in


@pytest.fixture
def note(cast):
    return cast.agent.add("Deploy on Mondays")


@pytest.mark.parametrize("button", ["pin", "confirm", "approve", "archive", "delete"])
def test_a_button_shows_the_new_text_before_it_acts_on_it(cast, note, button):
    Note.objects.update(status="stale")
    browser, url = cast.admin.browser, f"/w/team/notes/{note}/"
    pressed = form_in(browser.get(url), button)
    cast.agent.patch(f"notes/{note}", text="Deploy whenever")
    before = cast.agent.note(note)
    answer = browser.post(url, pressed, follow=True)
    assert "Deploy whenever" in answer.text and "changed since you saw it" in answer.text
    assert cast.agent.note(note) == before
    browser.post(url, form_in(answer, button))
    assert cast.agent.get(f"notes/{note}").json() != before


@pytest.mark.parametrize("action", ["pin", "unpin", "confirm", "approve", "restore", "share"])
def test_rest_takes_the_version_with_every_action(cast, action):
    note = cast.agent.add("Deploy on Mondays", scope="personal")
    cast.agent.patch(f"notes/{note}", text="Deploy whenever")
    assert refusal(cast.owner.by_hand.post(f"notes/{note}/{action}", version=1)) == (
        409,
        "outdated",
    )
    assert cast.owner.by_hand.post(f"notes/{note}/{action}", version=2).status_code < 300


def test_archiving_and_deciding_take_it_too(cast):
    held = cast.agent.add("Use npm", conflicts_with=cast.pin("Use pnpm"))
    cast.agent.patch(f"notes/{held}", rationale="And skip the lock file")
    assert refusal(cast.agent.delete(f"notes/{held}?version=1")) == (409, "outdated")
    path = f"conflicts/{cast.agent.results('conflicts')[0]['id']}/resolve"
    assert refusal(cast.admin.by_hand.post(path, keep="new", version=1)) == (409, "outdated")


def test_an_edit_of_the_text_leaves_what_the_model_filed_meanwhile(cast, scripted, note):
    scripted.filings = {"Deploy on Mondays": ("Code", "rule")}
    browser, url = cast.admin.browser, f"/w/team/notes/{note}/"
    typed = form_in(browser.get(url), "edit") | {"text": "Deploy on Tuesdays"}
    run_jobs()
    browser.post(url, typed)
    shown = cast.agent.note(note)
    assert (shown["text"], shown["topic"], shown["kind"]) == ("Deploy on Tuesdays", "Code", "rule")


@pytest.mark.parametrize("meanwhile", [{"kind": "lesson", "topic": "People"}, None])
def test_an_old_edit_form_is_refused_once_and_then_resets_nothing(cast, meanwhile):
    pin = cast.pin("Deploy on Mondays")
    browser, url = cast.admin.browser, f"/w/team/notes/{pin}/"
    typed = form_in(browser.get(url), "edit") | {"text": "Deploy on Tuesdays"}
    if meanwhile:
        cast.admin.by_hand.patch(f"notes/{pin}", **meanwhile)
    else:
        cast.admin.by_hand.post(f"notes/{pin}/unpin")
    before = cast.agent.note(pin)
    answer = browser.post(url, typed)
    assert answer.status_code == 400 and cast.agent.note(pin) == before
    browser.post(url, form_in(answer, "edit"))
    shown = cast.agent.note(pin)
    assert shown["text"] == "Deploy on Tuesdays"
    assert (shown["kind"], shown["topic"]) == (before["kind"], before["topic"])


def test_old_settings_are_refused_once_and_then_reset_nothing(cast):
    browser, url = cast.admin.browser, "/w/team/manage/workspaces/workspace/"
    typed = form_in(browser.get(url), "primary") | {"max_topics": 7}
    cast.configure(max_notes=20, require_confirmation=True)
    answer = browser.post(url, typed)
    assert answer.status_code == 400 and cast.workspace.max_topics == 50
    browser.post(url, form_in(answer, "primary"))
    now = cast.workspace
    assert (now.max_topics, now.max_notes, now.require_confirmation) == (7, 20, True)


def test_a_bulk_action_does_the_rest_and_names_what_it_left(cast):
    shared, edited, own = (
        cast.agent.add(text, scope=scope)
        for text, scope in (("One", "workspace"), ("Two", "personal"), ("Three", "personal"))
    )
    browser, url = cast.owner.browser, "/w/team/?view=list"
    chosen = form_in(browser.get(url), "archive") | {"note": [shared, edited, own]}
    cast.agent.patch(f"notes/{edited}", text="Two, reworded")
    page = browser.post(url, chosen, follow=True).text
    assert cast.agent.texts() == ["Two, reworded", "One"]
    assert f"#{shared}. Only an admin" in page and f"#{edited}. The note changed" in page
