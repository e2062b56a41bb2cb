import pytest

from conflicts.paraphrases import compare_with_peers
from tests.conflicts.texts import NPM, PNPM
from tests.support.cast import run_jobs

SAME = "Packages are installed with pnpm and not npm"


@pytest.fixture(autouse=True)
def paraphrase(scripted):
    scripted.paraphrase(PNPM, SAME)


@pytest.mark.parametrize("dictation", [{}, {"dictated": True, "quote": "pnpm only"}])
def test_a_paraphrase_of_a_pin_adds_a_source_and_changes_nothing_else(cast, pin, dictation):
    before = cast.agent.note(pin)
    note_id = cast.admin.agent.add(SAME, topic="Code", resources=["card:1"], **dictation)
    run_jobs()
    after = cast.agent.note(pin)
    assert {name for name in after if after[name] != before[name]} == {"sources", "source_count"}
    assert cast.agent.note(note_id)["superseded_by"] == pin
    assert cast.agent.submit(SAME)["note"]["id"] == pin


def test_a_new_pin_absorbs_an_earlier_paraphrase(cast):
    cast.agent.add(SAME)
    run_jobs()
    cast.pin(PNPM)
    run_jobs()
    assert cast.agent.texts() == [PNPM]


def test_notes_by_hand_and_notes_of_other_scopes_are_not_merged(cast, pin):
    cast.pin(SAME)
    cast.agent.add(SAME, project="api")
    cast.agent.add(SAME, scope="personal")
    run_jobs()
    assert len(cast.agent.texts()) == 4


def test_of_two_paraphrases_judged_at_once_one_stays_and_the_other_can_be_restored(cast, scripted):
    first, second = cast.agent.add(PNPM), cast.agent.add(SAME, resources=["card:1"])
    scripted.meanwhile = lambda: compare_with_peers(first)
    compare_with_peers(second)
    run_jobs()
    assert cast.agent.texts() == [PNPM]
    survivor = cast.agent.note(first)
    assert (survivor["source_count"], survivor["resources"]) == (2, ["card:1"])
    cast.admin.by_hand.post(f"notes/{second}/restore")
    run_jobs()
    assert cast.agent.texts() == [SAME, PNPM]


def test_a_paraphrase_from_an_independent_run_confirms(cast):
    run = cast.teammate.agent.run()["id"]
    first = cast.agent.add(PNPM)
    cast.teammate.agent.add(SAME, run=run)
    run_jobs()
    assert cast.agent.note(first)["confirmed"]


def test_what_a_person_archived_does_not_return_in_other_words(cast):
    cast.admin.by_hand.delete(f"notes/{cast.agent.add(PNPM)}")
    note_id = cast.agent.add(SAME)
    run_jobs()
    assert cast.agent.status(note_id) == "archived"


def test_archiving_one_of_two_paraphrases_leaves_the_other(cast):
    first, second = cast.agent.add(PNPM), cast.agent.add(SAME)
    cast.admin.by_hand.delete(f"notes/{first}")
    run_jobs()
    assert cast.agent.status(second) == "active"


def test_unpinned_notes_that_may_contradict_both_stay_and_are_linked(cast):
    older, newer = cast.agent.add(PNPM), cast.agent.add(NPM)
    run_jobs()
    assert cast.agent.texts() == [NPM, PNPM]
    assert cast.agent.note(newer)["links"] == [{"note": older, "relation": "possibly_contradicts"}]


def test_the_newer_supersedes_when_the_model_is_very_sure(cast, scripted):
    scripted.contradict(PNPM, NPM, sure=True)
    older, newer = cast.agent.add(PNPM), cast.agent.add(NPM)
    run_jobs()
    assert cast.agent.note(older)["superseded_by"] == newer


def test_a_merged_wording_stops_leading_to_a_note_that_was_reworded(cast):
    survivor = cast.agent.add(PNPM)
    cast.agent.add(SAME)
    run_jobs()
    cast.agent.patch(f"notes/{survivor}", text="Use bun")
    answer = cast.admin.agent.submit(SAME, dictated=True, quote="pnpm only")
    assert (answer["outcome"], cast.agent.note(survivor)["pinned"]) == ("created", False)


def test_the_note_that_stays_gains_what_only_its_paraphrase_had(cast):
    survivor = cast.agent.add(PNPM)
    better = cast.agent.add(SAME, kind="decision", rationale="It is quicker")
    cast.admin.by_hand.post(f"notes/{better}/confirm")
    run_jobs()
    note = cast.agent.note(survivor)
    assert (note["kind"], note["rationale"], note["confirmed"]) == (
        "decision",
        "It is quicker",
        True,
    )
