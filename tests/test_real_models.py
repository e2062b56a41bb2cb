"""A smoke test of the whole path with the real models. Quality is measured by the benchmark."""

import pytest

from tests.support.cast import run_jobs

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("real_models")]


@pytest.mark.parametrize("pin_first", [True, False])
def test_the_reverse_of_a_pin_is_held_whichever_came_first(cast, pin_first):
    if pin_first:
        cast.pin("Use pnpm, never npm")
    note_id = cast.agent.add("Use npm, never pnpm")
    run_jobs()
    cast.pin("Use pnpm, never npm")
    run_jobs()
    assert cast.agent.status(note_id) == "conflicted"
    assert "never pnpm" not in cast.agent.context()


def test_another_subject_with_another_value_is_no_conflict(cast):
    cast.pin("Production DB uses port 5432")
    cast.agent.add("Staging DB uses port 5433")
    run_jobs()
    assert [note["flagged"] for note in cast.agent.results("notes")] == [False, False]


def test_a_paraphrase_merges_and_a_lookalike_does_not(cast):
    for text in (
        "Backups run every night.",
        "Backups are made nightly.",
        "Use C++ style",
        "Use C# style",
    ):
        cast.agent.add(text)
    run_jobs()
    assert cast.agent.texts() == ["Use C# style", "Use C++ style", "Backups run every night."]


def test_notes_are_filed_and_found_by_meaning_across_languages(cast):
    note_id = cast.agent.add("Every function needs type annotations and a unit test.")
    cast.agent.add("The office closes at six in the evening.")
    run_jobs()
    note = cast.agent.note(note_id)
    assert (note["topic"], note["kind"]) == ("Code", "rule")
    assert cast.agent.texts(q="işyeri akşam kaçta kapanıyor")[0].startswith("The office")


def test_a_teams_own_topic_attracts_its_notes(cast):
    cast.admin.by_hand.post("topics", name="Hiring", description="Recruiting and job interviews.")
    for text in (
        "Job ads state the salary range.",
        "Every applicant gets an answer within a week.",
        "Interviews are held by two people.",
    ):
        cast.agent.add(text, topic="Hiring")
    fitting = cast.agent.add("Candidates do a paid take-home task before the final interview.")
    other = cast.agent.add("The staging database runs on port 5433.")
    run_jobs()
    assert [cast.agent.note(pk)["topic"] for pk in (fitting, other)] == ["Hiring", "Environment"]
