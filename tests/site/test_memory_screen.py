import re
from datetime import timedelta

import pytest
from django.utils import timezone

from memoryportal.workspaces.models import Scope
from notes.models import Note
from notes.tasks import mark_stale_notes
from tests.support.forms import form_in, said
from tests.support.made_up import password
from topics.actions import delete_topic
from topics.models import Topic


def listed(person, query):
    return [note.text for note, _flag in person.browser.get(f"/w/team/?{query}").context["cards"]]


def test_the_canvas_shows_the_filters_that_are_on(cast):
    cast.agent.add("A rule", kind="rule", project="api")
    page = cast.owner.browser.get("/w/team/?kind=rule&project=api").text
    assert re.findall(r'class="chip pinned">(\w+)<', page) == ["rule", "api"]


def test_in_conflict_lists_pins_that_contradict_each_other(cast):
    cast.pin("Use npm", conflicts_with=cast.pin("Use pnpm"))
    cast.agent.add("Use spaces", conflicts_with=cast.pin("Use tabs"))
    assert listed(cast.owner, "status=conflicted") == ["Use spaces", "Use npm", "Use pnpm"]
    assert cast.agent.texts(status="conflicted") == ["Use spaces"]


def test_a_conflict_shows_both_rationales_and_its_notification_names_the_note(cast):
    pin = cast.pin("Use pnpm", rationale="It saves disk")
    held = [cast.agent.add(f"Use {n}", rationale="It is known", conflicts_with=pin) for n in "ab"]
    drawer = cast.admin.browser.get(f"/w/team/notes/{held[0]}/").text.partition('"conflict"')[2]
    assert "It saves disk" in drawer and "It is known" in drawer
    page = cast.admin.browser.get("/w/team/notifications/").text
    assert "Use a</q>" in page and "Use b</q>" in page
    assert len({each["message"] for each in cast.admin.agent.results("notifications")}) == 2


def test_the_history_is_whole_with_each_field_before_and_after(cast):
    note_id = cast.agent.add("Wording 0", kind="fact")
    for number in range(1, 60):
        cast.agent.patch(f"notes/{note_id}", text=f"Wording {number}")
    cast.agent.patch(f"notes/{note_id}", text="Last", kind="rule", rationale="Why", topic="Code")
    cast.agent.patch(f"notes/{note_id}", paths=["src/"], rationale="")
    page = cast.owner.browser.get(f"/w/team/notes/{note_id}/").text
    assert re.findall(r"<del>(.*?)</del> → <ins>(.*?)</ins>", page) == [
        *[("Why", "nothing"), ("nothing", "src/")],
        *[("Wording 59", "Last"), ("nothing", "Why"), ("fact", "rule"), ("Inbox", "Code")],
        *[(f"Wording {number - 1}", f"Wording {number}") for number in range(59, 0, -1)],
    ]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"place": "workspace"}, ("workspace", None)),
        ({"place": "workspace", "project": "api"}, ("project", "api")),
        ({"place": "personal", "project": "api"}, ("personal", "api")),
        ({"place": "project:api"}, ("project", "api")),
    ],
)
def test_an_admin_chooses_whom_a_note_is_for(cast, typed, expected):
    page = cast.admin.browser.get("/w/team/notes/new/").text
    choices = re.findall(r'<input type="radio" name="place"[^>]*>', page)
    assert [("required" in tag, "checked" in tag) for tag in choices] == [(True, False)] * 2
    cast.admin.browser.post("/w/team/notes/new/", {"text": "A note", **typed})
    [note] = cast.admin.agent.results("notes")
    assert (note["scope"], note["project"]) == expected


def test_those_who_manage_a_stale_note_are_told_once(cast):
    def unread(person):
        return [n["kind"] for n in person.agent.results("notifications") if not n["read"]]

    def let_go_stale(*texts, **fields):
        for text in texts:
            cast.agent.add(text, **fields)
        Note.objects.update(fresh_at=timezone.now() - timedelta(days=100))
        Scope.objects.update(last_run_at=timezone.now())
        mark_stale_notes()

    let_go_stale("Mine", scope="personal")
    assert (unread(cast.owner), unread(cast.admin)) == (["stale"], [])
    let_go_stale("One", "Two")
    let_go_stale("Three", project="api")
    assert unread(cast.admin) == ["stale"]
    cast.admin.browser.get(cast.admin.member.notifications.get().get_absolute_url())
    assert unread(cast.admin) == []


def test_all_that_match_are_archived_and_come_back_with_one_undo(cast):
    for number in range(35):
        cast.agent.add(f"Fact {number}", kind="fact")
    cast.agent.add("A rule", kind="rule")
    browser, url = cast.admin.browser, "/w/team/?view=list&kind=fact"
    chosen = form_in(browser.get(url), "archive") | {"all_that_match": "on"}
    cast.agent.patch(f"notes/{Note.objects.earliest('pk').pk}", text="Reworded off the page")
    answer = browser.post(url, chosen, follow=True)
    assert cast.agent.texts() == ["A rule", "Reworded off the page"]
    assert "34 notes archived" in said(answer) and "The note changed" in said(answer)
    browser.post(url, form_in(answer, "restore"))
    assert len(cast.agent.texts()) == 36


@pytest.mark.parametrize("way", ["new", "edit", "bulk"])
def test_choosing_a_topic_that_was_just_deleted_does_not_bring_it_back(cast, way):
    note_id, browser = cast.agent.add("A note"), cast.admin.browser
    edit = form_in(browser.get(f"/w/team/notes/{note_id}/"), "edit")
    url, form = {
        "new": ("notes/new/", {"text": "Typed"}),
        "edit": (f"notes/{note_id}/", edit),
        "bulk": ("", {"action": "move", "note": note_id}),
    }[way]
    delete_topic(cast.admin.actor, Topic.objects.named(cast.workspace, "Code").pk)
    answer = browser.post(f"/w/team/{url}", form | {"topic": "Code"})
    assert answer.status_code == 400 and "has just been deleted" in answer.text
    assert not Topic.objects.named(cast.workspace, "Code")


@pytest.mark.parametrize("url", ["notes/new/", "manage/notes/note/add/"])
@pytest.mark.parametrize(
    ("field", "typed", "message"),
    [
        ("text", "y" * 501, "Burada 501 karakter var; sınır 500."),
        ("text", "a\x07b", "görünmez bir karakter"),
        ("rationale", f"The password is {password()}", "Burada bir parola"),
        ("paths", "src/[", "Her satırı .gitignore"),
        ("paths", "../other", "deponun kökünden"),
    ],
    ids=["long", "control", "secret", "glob", "outside"],
)
def test_a_refusal_stands_by_its_field_in_the_persons_language(cast, url, field, typed, message):
    form, turkish = {"text": "A note", field: typed}, {"Accept-Language": "tr"}
    answer = cast.admin.browser.post(f"/w/team/{url}", form, headers=turkish)
    assert answer.status_code == 400 and typed in answer.text
    assert message in re.search(rf'id="id_{field}_error">([^<]*)', answer.text)[1]


def test_a_superseded_note_is_not_shown_as_pinned(cast):
    old = cast.pin("Use npm")
    cast.pin("Use pnpm", supersedes=old)
    assert "📌 Pinned" in cast.owner.browser.get("/w/team/?view=list").text
    assert "📌" not in cast.owner.browser.get("/w/team/?view=list&status=superseded").text
