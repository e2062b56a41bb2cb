"""POST runs/ID/recall gives only what the run has not had."""

import pytest

from notes.models import Note
from notes.recall.usage import roll_up_runs
from tests.support.cast import refusal

PADDING = "and the rest of this sentence only makes the note longer than one short line can hold"


def asker(cast, **start):
    run = cast.agent.run(**start)["id"]

    def ask(**fields):
        response = cast.agent.post(f"runs/{run}/recall", **fields)
        assert response.status_code == 200, response.content
        return response.json()["context"]

    ask.run = run
    return ask


def counts():
    roll_up_runs()
    return {note.text.split()[0]: note.run_count for note in Note.objects.all()}


def test_a_query_brings_what_the_start_left_out_once(cast):
    cast.configure(full_recall_chars=1)
    for animal in ("walrus", "heron"):
        cast.agent.add(f"{animal} {PADDING}")
    ask = asker(cast)
    assert ask() == ""
    assert f"walrus {PADDING}" in (context := ask(query="walrus")) and "heron" not in context
    assert ask(query="walrus") == ""
    assert counts() == {"walrus": 1, "heron": 0}


def test_a_path_brings_its_notes_once_and_later_ones_for_it(cast):
    cast.agent.add("Vite for the web", paths=["web/**"])
    cast.agent.add("Go for the API", paths=["api/**"])
    ask = asker(cast)
    assert "Vite" in (context := ask(paths=["web/a.ts"])) and "Go for" not in context
    assert ask(paths=["web/b.ts"]) == ""
    cast.pin("Tabs for the web", paths=["web/**"])
    cast.pin("Tabs for the API", paths=["api/**"])
    assert "Tabs for the web" in (context := ask()) and "API" not in context


def test_what_is_added_pinned_edited_and_withdrawn_is_told_once_and_counted_once(cast):
    ids = {
        name: cast.agent.add(f"{name} note", kind="fact")
        for name in ["pin", "edit", "drop", "keep"]
    }
    ask = asker(cast)
    cast.admin.by_hand.post(f"notes/{ids['pin']}/pin")
    cast.agent.patch(f"notes/{ids['edit']}", text="edit again")
    cast.agent.delete(f"notes/{ids['drop']}")
    cast.teammate.agent.add("new note", kind="fact")
    cast.teammate.agent.add("secret note", kind="fact", scope="personal")
    context = ask()
    assert all(part in context for part in ("pinned] pin note", "edit again", "new note"))
    assert f"no longer in force: #{ids['drop']}." in context
    assert "keep" not in context and "secret" not in context and ask() == ""

    cast.admin.by_hand.post(f"notes/{ids['drop']}/restore")
    assert "drop note" in ask() and ask() == ""
    assert counts() == {"pin": 1, "edit": 1, "drop": 1, "keep": 1, "new": 1, "secret": 0}


def test_what_the_run_found_itself_is_neither_given_again_nor_called_withdrawn(cast):
    ask = asker(cast, project="api")
    cast.agent.add("walrus here", project="api")
    cast.agent.add("walrus there", project="web")
    assert len(cast.agent.texts(q="walrus", run=ask.run)) == 2
    assert ask(query="walrus") == ""


def test_what_does_not_fit_comes_with_the_next_call_and_pins_come_first(cast):
    ask = asker(cast)
    for number in range(6):
        cast.agent.add(f"Fact {number} {PADDING}", kind="fact")
    cast.pin("Never on Friday")
    assert ask(max_chars=50) == ""
    contexts = [ask(max_chars=600) for _call in range(4)]
    assert "Friday" in contexts[0] and all(len(context) <= 600 for context in contexts)
    assert "".join(contexts).count("Fact ") == 6


@pytest.mark.parametrize("other", ["teammate", "admin", "outsider"])
def test_a_run_is_its_starters_alone(cast, other):
    response = getattr(cast, other).agent.post(f"runs/{asker(cast).run}/recall")
    assert refusal(response) == (400, "invalid")


def test_a_laptops_report_counts_once_and_only_for_notes_that_it_may_see(cast):
    own, later = cast.agent.add("own note"), cast.agent.add("later note")
    hidden = cast.teammate.agent.add("hidden note", scope="personal")
    for full in ([own, hidden], [own], [own, later]):
        answer = cast.agent.post("runs/sync", session="s", full=full).json()
        assert "hidden" not in str(answer)
        roll_up_runs()
    assert counts() == {"own": 1, "later": 1, "hidden": 0}
    cast.teammate.agent.add("another hidden note", scope="personal")
    assert cast.agent.post("runs/sync", revision=answer["revision"]).json()["copy"] is None
