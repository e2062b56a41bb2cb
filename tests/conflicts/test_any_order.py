"""Random walks through every kind of change, checking the promises after each step."""

import random
from contextlib import suppress

import pytest

from conflicts import resolution
from conflicts.models import Conflict, Keep
from memoryportal.core.errors import Refusal
from memoryportal.workspaces.actor import Actor
from notes import actions, gate, sharing
from notes.deletion import delete_permanently
from notes.drafts import Draft
from notes.models import Link, Note, Status
from tests.support.cast import run_jobs

# Texts of one row say the same, and contradict those of the other rows.
ROWS = [["pnpm", "only pnpm"], ["npm", "only npm"], ["yarn"]]
TEXTS = [text for row in ROWS for text in row] + ["ruff", "mypy"]
BY_HAND = [
    *(actions.archive_note, actions.restore_note, actions.pin_note, actions.unpin_note),
    *(actions.release_note, sharing.share_note, delete_permanently),
]


def row_of(text):
    return next((number for number, row in enumerate(ROWS) if text in row), None)


def contradict(one, other):
    return None not in (row_of(one), row_of(other)) and row_of(one) != row_of(other)


def step(dice, actor):
    note_id = dice.choice([*Note.objects.values_list("pk", flat=True), 0][-8:])
    text = dice.choice(TEXTS)
    match dice.choices(["post", "edit", "act", "decide"], [5, 2, 4, 2])[0]:
        case "post":
            extra = dice.choice(
                [{}, {}, {"dictated": True}, {"supersedes": note_id}, {"conflicts_with": note_id}]
            )
            place = dice.choice([{"scope": "workspace"}] * 3 + [{"project": "api"}, {}])
            kind = dice.choice(["rule", "fact"])
            gate.submit(actor, Draft(text=text, kind=kind, quote="q", **place, **extra))
        case "edit":
            actions.edit_note(actor, note_id, actions.Edit(text=text))
        case "act":
            dice.choice(BY_HAND)(actor, note_id)
        case "decide" if conflict := resolution.open_conflicts(actor).first():
            resolution.resolve(actor, conflict.pk, dice.choice(list(Keep)))
            pair = Note.objects.filter(pk__in=[conflict.pinned_note_id, conflict.new_note_id])
            assert pair.active().exists()


def check_always():
    conflicts = list(Conflict.objects.open())
    held = set(Note.objects.filter(status=Status.CONFLICTED).values_list("pk", flat=True))
    assert held <= {conflict.new_note_id for conflict in conflicts}
    for conflict in conflicts:
        assert conflict.pinned_note.pinned and conflict.pinned_note.status == Status.ACTIVE
        assert conflict.new_note.pinned or conflict.new_note_id in held
    flags = Link.objects.filter(kind=Link.Kind.DISPUTES).values_list("origin", "target")
    assert set(flags) == {(c.new_note_id, c.pinned_note_id) for c in conflicts}
    in_use = Note.objects.exclude(status__in=Note.RETIRED).values_list("scope", "fingerprint")
    assert len(set(in_use)) == len(in_use)


def check_when_idle():
    assert not Note.objects.filter(status=Status.CHECKING).exists()
    for note in Note.objects.active().filter(pinned=False):
        for pin in Note.objects.pins_over(note.scope):
            allowed = Conflict.objects.involving(pin).involving(note).filter(kept=Keep.BOTH)
            assert not contradict(note.text, pin.text) or allowed.exists(), (note.pk, pin.pk)


@pytest.mark.parametrize("seed", range(12))
def test_no_order_of_changes_breaks_a_promise(cast, scripted, seed):
    for one in TEXTS:
        for other in TEXTS:
            if contradict(one, other):
                scripted.contradict(one, other, sure=seed % 2 == 0)
            elif row_of(one) is not None and row_of(one) == row_of(other):
                scripted.paraphrase(one, other)
    dice = random.Random(seed)
    words = Note.objects.active().filter(pinned=True, dictated=False).values_list("pk", "text")

    for _ in range(60):
        person = dice.choice([cast.admin, cast.admin, cast.owner])
        actor = Actor(person.member, dice.choice(["agent", "person"]))
        before = set(words.all())
        with suppress(Refusal):
            step(dice, actor)
        assert actor.is_person or before <= set(words.all())
        check_always()
        if dice.random() < 0.3:
            before = set(words.all())
            run_jobs()
            assert before == set(words.all())
            check_always()
            check_when_idle()
