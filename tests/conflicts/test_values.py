"""What becomes of notes that the model takes for paraphrases, and that differ in a value."""

import pytest

from tests.support.cast import run_jobs

SECONDS, MILLISECONDS = "The timeout is 30 s", "The timeout is 30 ms"


@pytest.fixture(autouse=True)
def fooled(scripted):
    scripted.paraphrase(SECONDS, MILLISECONDS)


def test_both_stay_linked_and_neither_confirms_the_other(cast):
    run = cast.admin.agent.run()["id"]
    old = cast.agent.add(SECONDS, kind="fact")
    new = cast.admin.agent.add(MILLISECONDS, kind="fact", run=run)
    run_jobs()
    assert cast.agent.texts() == [MILLISECONDS, SECONDS]
    assert not cast.agent.note(old)["confirmed"]
    assert cast.agent.note(new)["links"] == [{"note": old, "relation": "possibly_contradicts"}]


@pytest.mark.parametrize("pin_comes_first", [True, False])
def test_against_a_pin_the_other_value_is_held(cast, scripted, pin_comes_first):
    main, master = "The default branch is main", "The default branch is master"
    scripted.paraphrase(main, master)
    if pin_comes_first:
        cast.pin(main)
    note_id = cast.agent.add(master, kind="fact")
    run_jobs()
    cast.pin(main)
    run_jobs()
    assert cast.agent.status(note_id) == "conflicted"


def test_a_corrected_value_does_not_repeat_what_was_rejected(cast):
    cast.admin.by_hand.delete(f"notes/{cast.agent.add(SECONDS)}")
    cast.agent.add(MILLISECONDS)
    run_jobs()
    assert cast.agent.texts() == [MILLISECONDS]


def test_the_gate_keeps_identifiers_apart_that_differ_in_their_first_letter(cast):
    cast.agent.add("getUser reads the cache")
    assert cast.agent.submit("GetUser reads the cache")["outcome"] == "created"


def test_another_notation_merges_although_the_model_sees_a_conflict(cast, scripted):
    scripted.contradict("The dock closes at 17:00", "The dock closes at 5 pm")
    pin, note_id = cast.pin("The dock closes at 17:00"), cast.agent.add("The dock closes at 5 pm")
    run_jobs()
    assert cast.agent.note(note_id)["superseded_by"] == pin


def test_what_a_survivor_takes_from_its_paraphrase_is_in_its_history(cast, scripted):
    scripted.paraphrase("We use pnpm", "Use pnpm")
    survivor = cast.agent.add("We use pnpm")
    run_jobs()
    cast.agent.add("Use pnpm", kind="decision", rationale="It is quick")
    run_jobs()
    note, history = cast.agent.note(survivor), cast.agent.results(f"notes/{survivor}/history")
    assert (note["kind"], note["rationale"], note["version"]) == ("decision", "It is quick", 2)
    assert [entry["earlier_kind"] for entry in history if entry["event"] == "amended"] == ["fact"]


def test_rationales_that_differ_in_a_value_keep_their_notes_apart(cast, scripted):
    scripted.paraphrase("We use pnpm", "Use pnpm")
    cast.agent.add("We use pnpm", rationale="It saves 30%")
    cast.agent.add("Use pnpm", rationale="It saves 3%")
    run_jobs()
    assert len(cast.agent.texts()) == 2


def test_the_reply_to_a_rule_lists_the_closest_pins_that_its_writer_may_see(cast):
    pin = cast.pin("Install packages with pnpm")
    cast.pin("Invoices go out monthly")
    cast.admin.by_hand.add("Install packages at night", scope="personal")
    answer = cast.agent.submit("Install packages with npm", kind="rule")
    assert answer["closest_pins"] == [{"id": pin, "text": "Install packages with pnpm"}]
