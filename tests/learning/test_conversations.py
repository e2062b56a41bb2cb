import pytest

from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.learning import consent, tasks
from memoryportal.learning.models import Conversation, Message
from memoryportal.workspaces import actions
from notes.models import Note
from tests.support.cast import refusal, run_jobs
from tests.support.tables import tables_holding

RULE, FACT = "keep reports short", "I live in Izmir"


@pytest.fixture(autouse=True)
def marked(scripted):
    scripted.mark(RULE, instruction=True, permanent=True)
    scripted.mark(FACT)


def say(api, text, *, id=None, thread="t", channel="chat", **fields):
    messages = [{"id": id or text, "text": text}]
    response = api.post("messages", channel=channel, thread=thread, messages=messages, **fields)
    assert response.status_code == 202, response.content
    run_jobs()


def notes(api):
    return api.results("notes", status="all")


def test_an_instruction_is_saved_at_once_as_dictated(cast):
    say(cast.agent, f"Sum this up, and from now on {RULE}", id="m1", thread="chat-7")
    [note] = notes(cast.agent)
    assert (note["text"], note["kind"]) == ("Keep reports short.", "rule")
    assert (note["scope"], note["pinned"]) == ("personal", True)
    source = note["source"]
    assert (source["channel"], source["place"], source["spot"]) == ("chat", "chat-7", "m1")
    assert source["dictated"]
    assert RULE in source["quote"]


def test_a_fact_waits_for_quiet_and_each_new_message_postpones_it(cast, wait):
    say(cast.agent, FACT)
    wait(170)
    say(cast.agent, "And the weather?")
    wait(170)
    assert cast.agent.texts() == []
    assert cast.agent.get("status").json()["pending"] == 0
    assert Job.objects.count() == 1
    wait(11)
    [note] = notes(cast.agent)
    assert (note["text"], note["kind"], note["pinned"]) == ("I live in Izmir.", "fact", False)


def test_a_message_sent_twice_postpones_nothing_and_counts_once(cast, wait):
    say(cast.agent, FACT)
    wait(170)
    say(cast.agent, FACT)
    wait(11)
    say(cast.agent, FACT, final=True)
    assert [note["source_count"] for note in notes(cast.agent)] == [1]


def test_an_instruction_beside_a_fact_is_saved_once(cast, wait):
    say(cast.agent, f"{FACT}, and {RULE}")
    assert cast.agent.texts() == ["Keep reports short."]
    wait(181)
    assert [note["source_count"] for note in notes(cast.agent)] == [1, 1]


def test_messages_are_gone_once_evaluated(cast, wait):
    say(cast.agent, "Draft a letter to Quillfeather")
    assert tables_holding("Quillfeather") == []
    say(cast.agent, FACT)
    wait(181)
    assert not Message.objects.exists()
    wait(31 * 86_400)
    tasks.forget_silent()
    assert not Conversation.objects.exists()


def test_a_long_conversation_is_worked_off_in_turns(cast):
    messages = [{"id": n, "text": FACT if n == 29 else f"Step {n}"} for n in range(30)]
    cast.agent.post("messages", channel="chat", thread="t", messages=messages, final=True)
    jobs.run(jobs.claim_next("test", model_ready=True))
    assert 0 < Message.objects.count() < 30
    run_jobs()
    assert cast.agent.texts() == ["I live in Izmir."]


@pytest.mark.parametrize(
    ("who", "channel", "shared", "expected"),
    [
        ("admin", "chat", True, ("project", "api", True)),
        ("owner", "chat", True, ("project", "api", False)),
        ("owner", "chat", False, ("personal", None, True)),
        ("owner", "coding", False, ("personal", "api", True)),
    ],
)
def test_scope_and_pin_follow_the_speaker(cast, scripted, who, channel, shared, expected):
    person = getattr(cast, who)
    consent.set_switch(person.actor, on=True)
    scripted.mark(RULE, instruction=True, permanent=True, shared=shared)
    say(person.by_hand, RULE, channel=channel, project="api", final=True)
    [note] = notes(person.agent)
    assert (note["scope"], note["project"], note["pinned"]) == expected
    assert note["source"]["by"] == "agent"


def test_a_coding_session_gives_no_passing_fact_and_pins_only_what_is_said_to_last(cast, scripted):
    scripted.mark("use tabs", instruction=True)
    consent.set_switch(cast.owner.actor, on=True)
    say(cast.agent, f"use tabs; {FACT}; {RULE}", channel="coding", final=True)
    pinned = {note["text"]: note["pinned"] for note in notes(cast.agent)}
    assert pinned == {"Keep reports short.": True, "Use tabs.": False}


def test_turning_the_switch_off_stops_a_message_that_is_being_read(cast, scripted):
    consent.set_switch(cast.owner.actor, on=True)
    scripted.meanwhile = lambda: consent.set_switch(cast.owner.actor, on=False)
    say(cast.agent, RULE, channel="coding", final=True)
    assert notes(cast.agent) == []


def test_a_sensitive_matter_is_kept_only_when_asked(cast, scripted):
    scripted.mark("I have asthma", sensitive=True)
    scripted.mark("I avoid nuts", sensitive=True, instruction=True, to_remember=True)
    say(cast.agent, "I have asthma", final=True)
    say(cast.agent, "Remember that I avoid nuts")
    assert cast.agent.texts() == ["I avoid nuts."]
    assert tables_holding("asthma") == []


def test_only_saying_it_anew_in_another_conversation_confirms(cast):
    say(cast.agent, FACT, id="1", final=True)
    say(cast.agent, f"As I said, {FACT}", id="2", final=True)
    say(cast.agent, FACT, id="1", thread="fork", final=True)
    recalled = cast.agent.context()
    [line] = [line for line in recalled.splitlines() if FACT in line]
    say(cast.agent, recalled, id="3", thread="echo", final=True)
    say(cast.agent, f"What does this mean?\n{line}", id="4", thread="echo", final=True)
    assert [note["confirmed"] for note in notes(cast.agent)] == [False]
    say(cast.agent, FACT, id="5", thread="next week", final=True)
    assert [note["confirmed"] for note in notes(cast.agent)] == [True]


def test_what_a_person_archived_is_not_learned_again(cast):
    say(cast.agent, FACT, final=True)
    cast.owner.by_hand.delete(f"notes/{notes(cast.agent)[0]['id']}")
    say(cast.agent, FACT, thread="other", final=True)
    assert [note["status"] for note in notes(cast.agent)] == ["archived"]


def test_at_the_ceiling_it_goes_to_the_archive_and_its_person_is_told_once(cast):
    cast.configure(max_notes=2)
    for text in ("One", "Two"):
        cast.agent.add(text)
    for thread in ("a", "b"):
        say(cast.agent, RULE, thread=thread)
    [note] = cast.agent.results("notes", status="archived")
    assert note["text"] == "Keep reports short."
    told = cast.agent.results("notifications")
    assert [(n["kind"], n["note"]) for n in told] == [("no_room", note["id"])]
    assert refusal(cast.owner.by_hand.post(f"notes/{note['id']}/restore")) == (409, "memory_full")


def test_a_remark_too_long_for_a_note_is_dropped_and_not_cut(cast, scripted):
    scripted.mark("word " * 120, instruction=True)
    say(cast.agent, "word " * 121 + RULE)
    assert cast.agent.texts() == ["Keep reports short."]


def test_a_removed_member_s_messages_give_no_note(cast, wait):
    say(cast.agent, FACT)
    actions.remove_member(cast.owner.member)
    wait(181)
    assert not Note.objects.exists()
    assert not Message.objects.exists()
