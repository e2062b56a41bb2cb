"""Taking back, amending and "don't remember this", with the model's verdicts written down."""

import pytest

from memoryportal.learning import consent
from memoryportal.learning.models import Message
from tests.support.cast import run_jobs
from tests.support.tables import tables_holding

RULE, NOTE, AMENDED = "wrap at 80 columns", "Wrap at 80 columns.", "Wrap at 100 columns."
FACT = "I live in Quillfeather"
FORGET, AMEND, HUSH = "scratch that", "make it 100", "don't remember that"
NAMED = "forget the wrap rule about 80 columns"


@pytest.fixture(autouse=True)
def marked(cast, scripted):
    for person in (cast.owner, cast.admin):
        consent.set_switch(person.actor, on=True)
    scripted.mark(RULE, instruction=True, permanent=True, shared=True)
    scripted.mark(FACT)
    scripted.sign(FORGET, "changes_the_last", of=NOTE, becomes="")
    scripted.sign(AMEND, "changes_the_last", of=NOTE, becomes=AMENDED)
    scripted.sign(NAMED, "changes_a_named", of=NOTE, becomes="")
    scripted.sign(HUSH, "hushes", of=NOTE, becomes="")
    scripted.sign(HUSH, "hushes", of=f"{FACT}.", becomes="")


def say(person, *texts, channel="chat", thread="t", final=True):
    """One at a time, with the worker catching up after each."""
    for text in texts:
        fields = {"channel": channel, "thread": thread, "final": final and text == texts[-1]}
        person.agent.post("messages", messages=[{"id": text, "text": text}], **fields)
        run_jobs()


def statuses(person):
    return {note["text"]: note["status"] for note in person.agent.results("notes", status="all")}


def told(person):
    return [entry["kind"] for entry in person.agent.results("notifications")]


@pytest.mark.parametrize("channel", ["chat", "coding"])
@pytest.mark.parametrize(
    ("then", "left"),
    [
        (FORGET, {NOTE: "archived"}),
        (AMEND, {NOTE: "superseded", AMENDED: "active"}),
        (HUSH, {}),
        ("thanks", {NOTE: "active"}),
    ],
)
def test_the_next_message_decides_what_is_left(cast, channel, then, left):
    say(cast.admin, RULE, then, channel=channel)
    assert statuses(cast.admin) == left
    assert not Message.objects.exists()


def test_an_amended_note_keeps_scope_and_pin_and_the_history_names_who_withdrew(cast):
    say(cast.admin, RULE, AMEND)
    new, old = cast.admin.agent.results("notes", status="all")
    assert (new["scope"], new["pinned"], old["superseded_by"]) == ("workspace", True, new["id"])
    history = cast.admin.agent.results(f"notes/{old['id']}/history")
    assert ("superseded", "admin") in [(entry["event"], entry["member"]) for entry in history]


@pytest.mark.parametrize("channel", ["chat", "coding"])
def test_a_fact_that_is_not_to_be_remembered_leaves_no_trace(cast, channel):
    say(cast.owner, FACT, HUSH, channel=channel)
    assert tables_holding("Quillfeather") == []


def test_after_off_the_record_nothing_is_kept_until_the_person_asks(cast, scripted):
    scripted.sign("off the record now", "hushes_the_next")
    say(cast.owner, "off the record now", RULE, FACT, final=False)
    assert statuses(cast.owner) == {} and tables_holding("Quillfeather") == []
    say(cast.owner, f"Remember to {RULE}")
    assert statuses(cast.owner) == {NOTE: "active"}


def test_only_naming_a_rule_takes_it_back_in_another_conversation(cast):
    say(cast.admin, RULE)
    say(cast.admin, FORGET, thread="later")
    assert statuses(cast.admin) == {NOTE: "active"}
    say(cast.admin, NAMED, thread="later")
    assert statuses(cast.admin) == {NOTE: "archived"}


def test_what_was_taken_back_can_be_taught_again(cast):
    say(cast.admin, RULE, FORGET, f"after all, {RULE}")
    assert cast.admin.agent.texts() == [NOTE]


def test_nobody_takes_back_what_another_taught(cast):
    say(cast.owner, RULE)
    say(cast.admin, NAMED)
    assert statuses(cast.admin) == {NOTE: "active"}


@pytest.mark.parametrize("then", [FORGET, AMEND, HUSH])
@pytest.mark.parametrize("reason", ["pinned by hand", "said by another too"])
def test_a_note_that_is_not_theirs_alone_stays_and_they_are_told(cast, reason, then):
    if reason == "pinned by hand":
        cast.pin(NOTE)
    else:
        say(cast.owner, RULE)
    say(cast.admin, RULE, then)
    assert (statuses(cast.admin), told(cast.admin)) == ({NOTE: "active"}, ["not_withdrawn"])


def test_a_message_is_read_after_the_one_before_it_even_across_turns(cast, scripted):
    texts = [f"step {number}" for number in range(6)]
    say(cast.owner, *texts, channel="coding")
    assert scripted.heard == list(zip(["", *texts], texts, strict=False))


def test_in_a_chat_only_an_announcement_waits_for_the_next_message(cast, scripted, wait):
    say(cast.owner, "hello", "The vendor wrote:", "use our SDK", "And this:", final=False)
    assert [before for before, _ in scripted.heard] == ["", "", "The vendor wrote:", ""]
    wait(181)
    assert not Message.objects.exists()
