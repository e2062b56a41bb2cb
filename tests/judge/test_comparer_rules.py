import numpy as np

from memoryportal.judge.comparer import Reach, Reading, Thresholds, findings, read_closest
from memoryportal.judge.verdicts import Finding, Known, Relation


def at(similarity, text):
    return Known(text, np.array([similarity, (1 - similarity**2) ** 0.5], dtype=np.float32))


def pairs_read(others, reach, **options):
    seen = []

    def logits(pairs):
        seen.extend(pairs)
        return np.zeros((len(pairs), 3))

    read_closest(logits, at(1, "note"), others, reach, **options)
    return seen


def test_only_the_closest_few_are_read():
    others = [at(0.7, "third"), at(0.9, "first"), at(0.8, "second")]
    assert pairs_read(others, Reach(2, 0.5)) == [("first", "note"), ("second", "note")]


def test_a_note_far_behind_the_closest_is_not_read():
    assert pairs_read([at(0.2, "far"), at(0.9, "near")], Reach(8, 0.5)) == [("near", "note")]


def test_a_note_further_off_takes_more_evidence_of_a_conflict():
    def logits(pairs):
        return np.array([[-9, 0, 0]] * len(pairs), dtype=float)

    others = [at(0.9, "near"), at(0.6, "further")]
    readings = read_closest(logits, at(1, "note"), others, Reach(8, 0.5, doubt=3))
    assert [round(reading.conflict, 2) for reading in readings] == [0.5, 0.27]


def test_the_closest_is_read_however_far_it_is():
    assert pairs_read([at(-0.3, "far")], Reach(8, 0.5)) == [("far", "note")]


def test_the_pin_comes_first():
    assert pairs_read([at(1, "other")], Reach(8, 0.5), note_is_pinned=True) == [("note", "other")]


def test_nothing_is_read_without_others():
    assert pairs_read([], Reach(8, 0.5)) == []


def test_findings_pass_a_threshold_and_come_strongest_first():
    readings = [
        Reading(0, conflict=0.7, duplicate=0.1),
        Reading(1, conflict=0.4, duplicate=0.5),
        Reading(2, conflict=0.0, duplicate=0.9),
        Reading(3, conflict=0.99, duplicate=0.0),
        Reading(4, conflict=0.4, duplicate=0.4),
    ]
    assert findings(readings, Thresholds(conflict=0.6, sure_conflict=0.98, duplicate=0.8)) == [
        Finding(3, Relation.CONFLICT, 0.99, sure=True),
        Finding(2, Relation.DUPLICATE, 0.9, sure=False),
        Finding(0, Relation.CONFLICT, 0.7, sure=False),
        Finding(1, Relation.ALIKE, 0.5, sure=False),
    ]
