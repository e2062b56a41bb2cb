import numpy as np
import pytest

from memoryportal.judge import claims
from memoryportal.judge.comparer import Reach, find_clash, read_closest
from memoryportal.judge.verdicts import Known

SENTENCES = [
    "Testing: run `pytest -k 'A. B'` from the root of the repository, e.g. before a push.",
    "Never mock the database in the tests of a service. It hides broken migrations.",
    "Snapshots are updated with the flag and committed beside their tests.",
]
ITEM = " ".join(SENTENCES)


def known(text, context=""):
    return Known(text, np.ones(1, np.float32), context)


def objects_to_mocks(pairs):
    return np.array([[0, 0, 9 if "mock" in pin and "patch" in new else -9] for pin, new in pairs])


def test_a_long_item_is_cut_between_sentences_that_stand_alone():
    assert [ITEM[start:end] for start, end in claims.of(ITEM)] == SENTENCES
    assert claims.of(SENTENCES[1]) == [(0, len(SENTENCES[1]))]


def test_a_claim_is_read_with_its_place_and_the_item_s_label():
    context = claims.context_of("Checks", ["packages/api/**"])
    expected = f"[packages/api, Checks] Testing: {SENTENCES[2]}"
    assert claims.worded(ITEM, context, claims.of(ITEM)[2]) == expected


@pytest.mark.parametrize("paths", [[], ["*.py"], ["a/**", "b/**"]])
def test_paths_without_one_folder_name_no_place(paths):
    assert claims.context_of("", paths) == ""


def test_one_claim_makes_a_conflict_and_is_narrowed_to_two_sentences():
    pin, note = known(ITEM), known("The suite is slow. So patch the ORM.")
    [reading] = read_closest(objects_to_mocks, note, [pin], Reach(8, 0.5, 12))
    assert reading.conflict > 0.99 and reading.duplicate == 0
    in_pin, in_note = find_clash(objects_to_mocks, pin, note, reading.claim)
    assert ITEM[slice(*in_pin)] == "Never mock the database in the tests of a service."
    assert note.text[slice(*in_note)] == "So patch the ORM."


def test_no_more_claims_are_read_than_the_reach_allows():
    readings = read_closest(objects_to_mocks, known("note"), [known(ITEM)] * 8, Reach(8, 0.5, 7))
    assert len(readings) == 2
