from collections import Counter

import numpy as np

from memoryportal.judge.filer import KINDS, TOPIC_KEYS
from memoryportal.judge.training import corpus, lessons
from memoryportal.judge.verdicts import Known


def test_notes_carry_the_labels_that_the_filer_knows():
    notes = corpus.filed_notes()
    assert {note.topic for note in notes} == set(TOPIC_KEYS)
    assert {note.kind for note in notes} == set(KINDS)


def test_no_workspace_repeats_a_pin():
    for pins in corpus.workspaces().values():
        assert Counter(pin.pinned for pin in pins).most_common(1)[0][1] == 1


def test_the_course_is_repeatable_and_holds_no_held_out_pin():
    workspaces = [pins[:20] for pins in corpus.training_workspaces()]
    known = {text: Known(text, np.ones(1, dtype=np.float32)) for text in corpus.pair_texts()}
    courses = lessons.courses(workspaces, known)
    held_out = {p.pinned for pins in corpus.workspaces().values() for p in pins if p.held_out}
    assert held_out.isdisjoint(text for each in courses for lesson in each for text in lesson.pair)
    assert courses == lessons.courses(workspaces, known)
