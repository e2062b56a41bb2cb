"""No order of changes, by people, agents and the model, breaks one of the promises."""

from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from conflicts.actions import open_conflicts, resolve
from conflicts.models import Keep
from memoryportal.background import jobs, local_models
from memoryportal.core.cache import RevisionCache
from memoryportal.core.errors import MemoryFull, NotFound, Outdated, Refusal
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Workspace
from notes import actions, gate, sharing
from notes.deletion import delete_permanently
from notes.drafts import Draft
from notes.models import DeletedNote, Note
from tests.conflicts import promises
from tests.conflicts.promises import TEXTS, contradict, row_of
from tests.support.cast import run_jobs
from tests.support.effort import EFFORT, SEED
from topics import actions as topics

pytestmark = pytest.mark.sweep

BY_HAND = [
    *(actions.archive_note, actions.restore_note, actions.pin_note, actions.unpin_note),
    *(actions.release_note, actions.confirm_note, sharing.share_note, delete_permanently),
]
PEOPLE = st.sampled_from(["admin", "owner"])
ACTORS = st.tuples(PEOPLE, st.sampled_from(["agent", "person"]))
PLACES = st.sampled_from([{"scope": "workspace"}] * 2 + [{"project": "api"}, {}])
TEXT = st.sampled_from(TEXTS)
MORE = st.sampled_from([{}, {}, {"rationale": "it is quick"}, {"expires_at": "2999-01-01"}])
# Counts back from the newest note, or conflict.
WHICH = st.integers(0, 5)


class Memory(RuleBasedStateMachine):
    def __init__(self, cast, model):
        super().__init__()
        self.cast, self.model = cast, model
        self.start = transaction.savepoint()
        self.notes = {}
        RevisionCache.clear_all()

    def teardown(self):
        transaction.savepoint_rollback(self.start)
        local_models.judge.value, self.model.meanwhile = self.model, None

    def actor(self, name, rights="person"):
        return Actor(getattr(self.cast, name).member, rights)

    def pick(self, which):
        return list(self.notes)[-1 - which % len(self.notes)] if self.notes else 0

    def attempt(self, who, change, *arguments, **options):
        """One request. It has no model, since it may never wait for one."""
        actor, before, since = self.actor(*who), self.notes, promises.last_event()
        local_models.judge.value, refusal = None, None
        try:
            change(actor, *arguments, **options)
        except Refusal as error:
            refusal = error
        after = self.check(before, since)
        assert not refusal or after == before
        if not actor.is_person:
            promises.pins_are_untouched(before, after)
            promises.no_new_rule_against_a_pin_is_in_runs(before, after)
        if change is not delete_permanently:
            assert before.keys() <= after.keys()
        return refusal

    def attempt_on_note(self, who, change, which, *arguments):
        note = self.notes.get(self.pick(which))
        refusal = self.attempt(who, change, self.pick(which), *arguments)
        if note and note.scope__owner not in (None, getattr(self.cast, who[0]).member_id):
            assert isinstance(refusal, NotFound)

    def check(self, before, since):
        self.notes = promises.all_notes()
        promises.every_change_is_in_the_history(before, self.notes, since)
        if gone := before.keys() - self.notes.keys():
            assert DeletedNote.objects.filter(pk__in=gone).count() == len(gone)
        if self.notes != before:
            promises.no_merge_changes_a_value()
            promises.conflicts_and_the_ceiling_are_sound(self.notes)
            actor = self.actor("owner", "agent")
            promises.a_run_gets_exactly_its_active_notes(actor, actor.project("api"), self.notes)
        return self.notes

    def post(self, who, text, place, **more):
        self.attempt(who, gate.submit, Draft(text=text, quote=f"said by {who[0]}", **place, **more))

    @initialize(sure=st.booleans(), pinned=TEXT, private=TEXT)
    def begin(self, sure, pinned, private):
        for one in TEXTS:
            for other in TEXTS:
                if contradict(one, other):
                    self.model.contradict(one, other, sure=sure)
                elif row_of(one) is not None and row_of(one) == row_of(other):
                    self.model.paraphrase(one, other)
        self.model.paraphrase(*promises.VALUES)
        self.model.filings = {"pnpm": ("Code", "rule"), "ruff": ("Writing", "lesson")}
        self.post(("owner", "agent"), private, {})
        self.post(("admin", "person"), pinned, {"scope": "workspace"}, kind="rule")

    @rule(
        who=ACTORS, text=TEXT, place=PLACES, kind=st.sampled_from(["rule", "fact", ""]), more=MORE
    )
    def write(self, who, text, place, kind, more):
        self.post(who, text, place, kind=kind, **more)

    @rule(who=ACTORS, which=WHICH, more=MORE)
    def amend(self, who, which, more):
        self.attempt_on_note(who, actions.edit_note, which, actions.Edit(**more))

    @rule(which=WHICH, change=st.sampled_from(BY_HAND))
    def act_on_a_version_that_is_gone(self, which, change):
        if note := self.notes.get(self.pick(which)):
            who = (self.manager_of(note), "person")
            assert isinstance(
                self.attempt(who, change, note.pk, version=note.version - 1), Outdated
            )

    @rule(which=WHICH)
    def go_stale(self, which):
        unused = Note.objects.filter(pk=self.pick(which), status="active", pinned=False)
        unused.update(status="stale")
        self.notes = promises.all_notes()

    @rule(which=WHICH)
    def archive_and_undo(self, which):
        note = self.notes.get(self.pick(which))
        if note and note.status not in Note.RETIRED:
            who = (self.manager_of(note), "person")
            assert not self.attempt(who, actions.archive_note, note.pk)
            if not self.attempt(who, actions.restore_note, note.pk):
                # With no pin left to meet, a check is over.
                allowed = {note.status, "active"} if note.status == "checking" else {note.status}
                assert self.notes[note.pk].status in allowed

    @rule(which=WHICH)
    def accept_a_proposal(self, which):
        if waiting := list(sharing.proposals(self.actor("admin"))):
            proposal = waiting[which % len(waiting)]
            now = self.notes[proposal.note_id]
            assert (proposal.text, proposal.rationale) == (now.text, now.rationale)
            self.attempt(("admin", "person"), sharing.accept, proposal.pk)

    def manager_of(self, note):
        return "owner" if note.scope__owner == self.cast.owner.member_id else "admin"

    @rule(name=PEOPLE, text=TEXT, place=PLACES)
    def dictate(self, name, text, place):
        self.post((name, "agent"), text, place, kind="rule", dictated=True)

    @rule(who=ACTORS, text=TEXT, place=PLACES, which=WHICH, replaces=st.booleans())
    def answer(self, who, text, place, which, replaces):
        how = "supersedes" if replaces else "conflicts_with"
        self.post(who, text, place, kind="rule", **{how: self.pick(which)})

    @rule(who=ACTORS, which=WHICH, text=TEXT, moves=st.booleans())
    def edit(self, who, which, text, moves):
        edit = actions.Edit(topic="People") if moves else actions.Edit(text=text)
        self.attempt_on_note(who, actions.edit_note, which, edit)

    @rule(who=ACTORS, which=WHICH, change=st.sampled_from(BY_HAND))
    def act(self, who, which, change):
        self.attempt_on_note(who, change, which)

    @rule(who=ACTORS, which=WHICH, keep=st.sampled_from(Keep))
    def decide(self, who, which, keep):
        if conflicts := list(open_conflicts(self.actor(*who))):
            conflict = conflicts[which % len(conflicts)]
            self.attempt(who, resolve, conflict.pk, keep)
            pair = [conflict.pinned_note_id, conflict.new_note_id]
            assert any(self.notes[pk].status == "active" for pk in pair)

    @rule(which=WHICH)
    def merge_topics(self, which):
        if self.notes:
            into = self.cast.workspace.topics.filter(is_inbox=False).first()
            topic_id = self.notes[self.pick(which)].topic
            self.attempt(("admin", "person"), topics.merge_topics, topic_id, into_id=into.pk)

    @rule(which=WHICH, change=st.sampled_from(BY_HAND))
    def act_while_the_model_thinks(self, which, change):
        def meanwhile():
            with suppress(Refusal):
                change(self.actor("admin"), self.pick(which))

        since = promises.last_event()
        local_models.judge.value, self.model.meanwhile = self.model, meanwhile
        while self.model.meanwhile and (job := jobs.claim_next("test", model_ready=True)):
            jobs.run(job)
        self.model.meanwhile = None
        self.check(self.notes, since)

    @rule(reader=PEOPLE)
    def let_the_model_finish(self, reader):
        before, since = self.notes, promises.last_event()
        local_models.judge.value = self.model
        run_jobs()
        after = self.check(before, since)
        assert before.keys() == after.keys()
        promises.pins_are_untouched(before, after)
        promises.nothing_against_a_pin_is_in_runs(after)
        promises.no_hidden_note_shows(self.actor(reader), after)
        for note in after.values():
            if note.status in Note.RETIRED and before[note.pk].status not in Note.RETIRED:
                self.can_be_undone(note)

    def can_be_undone(self, note):
        manager = self.actor(self.manager_of(note))
        with transaction.atomic(), suppress(MemoryFull):
            assert actions.restore_note(manager, note.pk).status in Note.LIVE
            transaction.set_rollback(True)


def test_no_order_of_changes_breaks_a_promise(cast, scripted):
    Workspace.objects.update(max_notes=promises.CEILING)
    run_state_machine_as_test(
        seed(SEED)(lambda: Memory(cast, scripted)),
        settings=settings(
            max_examples=12 * EFFORT,
            stateful_step_count=40,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
