import re
from datetime import timedelta

import pytest
from django.utils import timezone

from notes.models import Note
from tests.support.cast import run_jobs
from tests.support.forms import form_in, said

NOTES = "notes/note/"


@pytest.mark.parametrize(
    ("typed", "is_found"),
    [
        *((words, True) for words in ("ödeme", "ODEME ISLEMI", "işlemİ", "100%", "[a]*", "why")),
        *((words, False) for words in ("ödeme başka", "1_0", "ö.eme", "öd?me", "ö*i", "%%")),
    ],
)
def test_search_needs_every_word_in_any_spelling(cast, admin, typed, is_found):
    note_id = cast.agent.add("Ödeme işlemi 100% [a]*", rationale="Why")
    assert admin.rows(NOTES, q=typed) == [note_id] * is_found


def test_filters_and_sorting_narrow_the_list(cast, admin):
    rule = cast.pin("B rule", kind="rule", project="api")
    fact, gone = cast.agent.add("A fact", kind="fact"), cast.agent.add("Gone", kind="fact")
    cast.agent.delete(f"notes/{gone}")
    Note.objects.filter(pk=rule).update(written_at=timezone.now() - timedelta(days=40))
    assert admin.rows(NOTES) == admin.rows(NOTES, o=1) == [fact, rule]
    assert admin.rows(NOTES, o=-1) == [rule, fact]
    assert admin.rows(NOTES, status="all", kind="fact") == [gone, fact]
    assert admin.rows(NOTES, q=f"#{fact}") == admin.rows(NOTES, written_at="week") == [fact]
    scope = Note.objects.get(pk=rule).scope_id
    assert admin.rows(NOTES, scope=scope) == admin.rows(NOTES, trust="pinned") == [rule]


def test_a_note_is_added_and_edited_through_the_gate(cast, admin):
    admin.save(f"{NOTES}add/", text="Use tabs", project="api", kind="rule", paths="src/\n")
    admin.save(f"{NOTES}add/", text="use tabs.", project="api", paths="src/")
    [note] = cast.agent.results("notes")
    assert (note["project"], note["pinned"], note["paths"]) == ("api", True, ["src/"])
    other = cast.agent.add("An agent's")
    admin.save(f"{NOTES}{other}/change/", text="A person's")
    assert cast.agent.events(other) == ["created", "pinned", "edited"]


def test_a_full_memory_keeps_what_was_typed(cast, admin):
    cast.agent.add("The one note")
    cast.configure(max_notes=1)
    answer = admin.save(f"{NOTES}add/", text="Typed with care")
    assert answer.status_code == 400
    assert "Memory is full" in answer.text and "Typed with care" in answer.text


def test_an_edit_that_meets_another_is_refused_once(cast, admin):
    note_id = cast.agent.add("First")
    url = f"{admin.ROOT}{NOTES}{note_id}/change/"
    typed = form_in(cast.admin.browser.get(url), "primary") | {"text": "The admin wrote this"}
    cast.agent.patch(f"notes/{note_id}", text="The agent wrote this")
    answer = cast.admin.browser.post(url, typed)
    assert "changed this" in answer.text and cast.agent.texts() == ["The agent wrote this"]
    assert "The agent wrote this" in re.sub(r"<input[^>]*>", "", answer.text)
    cast.admin.browser.post(url, form_in(answer, "primary"))
    assert cast.agent.texts() == ["The admin wrote this"]


def test_an_archived_note_is_read_only_until_it_is_restored(cast, admin):
    note_id = cast.agent.add("Put away")
    cast.agent.delete(f"notes/{note_id}")
    page = admin.get(f"{NOTES}{note_id}/change/")
    assert "Put away" in page.text and "<textarea" not in page.text
    assert cast.admin.browser.post(page.wsgi_request.path, {"text": "New"}).status_code == 403
    cast.admin.browser.post(f"{admin.ROOT}{NOTES}?status=all", form_in(page, "restore"))
    assert cast.agent.texts() == ["Put away"]


def test_nobody_pins_words_that_they_have_not_seen(cast, admin):
    ids = [cast.agent.add(f"Note {number}") for number in range(52)]
    page = admin.get(NOTES)
    for note_id in (ids[0], ids[-1]):
        cast.agent.patch(f"notes/{note_id}", text=f"Reworded {note_id}")
    ids.append(cast.agent.add("Written since"))
    asked = admin.act(NOTES, "pin", ids[-2:-1], page=page, select_across=1)
    assert "53 in all" in asked.text and not Note.objects.filter(pinned=True).exists()
    assert "50 notes pinned" in said(admin.go_on(asked))
    assert {note.pk for note in Note.objects.filter(pinned=False)} == {ids[0], *ids[-2:]}


def test_notes_move_to_a_topic(cast, admin):
    ids = [cast.agent.add(text) for text in "ab"]
    admin.go_on(admin.act(NOTES, "move", ids), topic="Code")
    assert cast.agent.texts(topic="Code") == ["b", "a"]


def test_a_note_moves_to_another_scope_with_its_history_and_is_checked_there(cast, admin, scripted):
    scripted.contradict("Use npm", "Use pnpm")
    cast.pin("Use pnpm", project="web")
    moving, twin = (
        cast.agent.add(text, project="api", kind="rule") for text in ("Use npm", "Twin")
    )
    cast.agent.add("Twin", project="web")
    run_jobs()
    preview = admin.go_on(admin.act(NOTES, "rescope", [moving, twin]), project="web")
    assert "the runs of web only" in preview.text and cast.agent.note(moving)["project"] == "api"
    assert "already says this" in said(admin.go_on(preview))
    assert (cast.agent.note(moving)["project"], cast.agent.status(moving)) == ("web", "checking")
    run_jobs()
    assert cast.agent.status(moving) == "conflicted"
    history = admin.get(f"{NOTES}{moving}/history/").text
    assert "<del>Project: api</del> → <ins>Project: web</ins>" in history


def test_permanent_deletion_asks_first(cast, admin):
    note_id = cast.agent.add("For good")
    page = admin.act(NOTES, "erase", [note_id])
    assert "Backups and Git history" in page.text and Note.objects.exists()
    assert "1 note deleted" in said(admin.go_on(page)) and not Note.objects.exists()


def test_activity_says_who_changed_what(cast, admin):
    note_id = cast.agent.add("Before")
    cast.teammate.agent.patch(f"notes/{note_id}", text="After")
    cast.admin.by_hand.post(f"notes/{note_id}/pin")
    page = admin.get("notes/noteevent/", member=cast.teammate.member_id)
    assert [event.kind for event in page.context["cl"].result_list] == ["edited"]
    assert "an agent of teammate" in page.text and "<del>Before</del> → <ins>After" in page.text


class TestWhyARunLackedANote:
    def reasons(self, admin, run):
        rows = admin.get(f"notes/run/{run['id']}/change/").context["rows"]
        return {note.text: reason for note, _fate, reason in rows}

    def test_each_cause_is_named_as_it_was_then(self, cast, admin):
        add = cast.agent.add
        add("Given", kind="fact")
        add("Elsewhere", project="web")
        add("Personal", scope="personal")
        add("For files", paths=["docs/"])
        found, archived, moved = (
            add("Found", project="web"),
            add("Archived"),
            add("Moved", project="web"),
        )
        cast.agent.delete(f"notes/{archived}")
        Note.objects.filter(pk=add("Ended")).update(expires_at=timezone.now())
        add("Held", conflicts_with=cast.pin("Pin"))
        waiting = add("Waiting", kind="rule")
        run = cast.agent.run(project="api")
        add("Later", kind="fact")
        cast.agent.get(f"notes/{found}", run=run["id"])
        cast.admin.by_hand.post(f"notes/{archived}/restore")
        cast.admin.by_hand.post(f"notes/{waiting}/release")
        admin.go_on(admin.go_on(admin.act(NOTES, "rescope", [moved]), project=""))
        expected = {
            "Given": "Given at the start",
            "Pin": "Given at the start",
            "Found": "Given during the run",
            "Elsewhere": "runs in web only",
            "For files": "It is for docs/",
            "Archived": "in the archive",
            "Moved": "another scope",
            "Ended": "last day was over",
            "Held": "contradicted a pinned note",
            "Waiting": "waiting for its check",
            "Later": "written after",
        }
        reasons = self.reasons(admin, run)
        assert reasons.keys() == expected.keys()
        assert {text: why for text, why in reasons.items() if expected[text] not in why} == {}

    def test_want_of_room_and_of_confirmation(self, cast, admin):
        text = "Long words. " * 30 + "End"
        note_id = cast.agent.add(text, kind="fact")
        capped = cast.agent.run(max_chars=100)
        cast.configure(full_recall_chars=100)
        shortened = cast.agent.run()
        cast.configure(require_confirmation=True)
        strict = cast.agent.run()
        cast.admin.by_hand.post(f"notes/{note_id}/confirm")
        cast.configure(require_confirmation=False)
        assert "no room in the run's 100 characters" in self.reasons(admin, capped)[text]
        assert "Cut to one line" in self.reasons(admin, shortened)[text]
        assert "provisional" in self.reasons(admin, strict)[text]
