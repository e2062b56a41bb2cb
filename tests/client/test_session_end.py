import json
import threading

import pytest

from tests.client import lines
from tests.client.laptop import login
from tests.client.lines import PRIVATE, RULE, meta, said, user
from tests.support.portal import wait_until

LATER = "Never force-push."


@pytest.fixture
def agreed(laptop, portal):
    laptop.install(portal, "--tier", "full", "--send-messages")


@pytest.fixture
def transcript(tmp_path):
    return lambda *records, name="a.jsonl": lines.write(tmp_path / name, records)


def wait_for_outcome(laptop, words):
    outcomes = laptop.own / "outcomes.json"
    wait_until(lambda: words in outcomes.read_text(), f"it says {words}", seconds=60, pause=0.02)


@pytest.mark.parametrize(
    ("client", "records"),
    [
        ("claude", [*lines.CLAUDE_NOT_TYPED.values(), *lines.CLAUDE_TYPED.values()]),
        ("codex", [meta(), *lines.CODEX_NOT_TYPED.values(), *lines.CODEX_TYPED.values()]),
    ],
    ids=["claude", "codex"],
)
def test_only_typed_words_leave_the_machine(laptop, portal, agreed, transcript, client, records):
    laptop.end(transcript(*records), client)
    [body] = portal.accepted
    assert body == {
        "channel": "coding",
        "thread": "s1",
        "project": "api",
        "final": True,
        "messages": [{"id": body["messages"][0]["id"], "text": RULE}],
    }
    assert PRIVATE not in str(portal.requests)


def test_yes_is_no_consent_but_an_answer_to_the_question_is(laptop, portal, transcript):
    laptop.install(portal, "--tier", "full", stdin="y\n")
    portal.requests.clear()
    laptop.end(transcript(user(RULE)))
    assert portal.requests == []
    assert "Send your messages?" in laptop.memoryctl("install", stdin="y\n", **login(portal)).stdout
    laptop.end(transcript(user(LATER)))
    assert portal.texts == [LATER]


def test_what_was_typed_before_consent_is_not_sent(laptop, portal, agreed, transcript):
    laptop.end(transcript(user(RULE, timestamp="2020-01-01T00:00:00.000Z"), user(LATER)))
    assert portal.texts == [LATER]
    assert "1 held back" in laptop.memoryctl("doctor").stdout


def test_nothing_of_a_session_that_ended_with_the_switch_off_is_ever_sent(
    laptop, portal, agreed, transcript
):
    portal.switch = False
    laptop.end(transcript(meta(), said(RULE)), "codex")
    laptop.end(transcript({"unknown": "format"}))
    assert portal.bodies("messages") == []
    portal.switch = True
    laptop.start()
    # The fork replays the first message under a new time.
    laptop.end(transcript(meta(id="t2", forked_from_id="t1"), said(RULE), said(LATER)), "codex")
    assert portal.texts == [LATER]


def test_a_session_that_ends_offline_is_dropped_if_the_switch_was_last_seen_off(
    laptop, portal, agreed, transcript
):
    portal.switch = False
    laptop.start()
    portal.fail("me")
    laptop.end(transcript(first := user(RULE)))
    assert list(laptop.own.glob("outbox/*")) == []
    portal.scripts, portal.switch = {}, True
    laptop.end(transcript(first, user(LATER)))
    assert portal.texts == [LATER]


def test_a_session_that_crashed_with_the_switch_off_is_not_sent_when_resumed(
    laptop, portal, agreed, transcript
):
    portal.switch = False
    laptop.start()
    first = json.loads(transcript(user(RULE)).read_text())
    portal.switch = True
    laptop.start(source="resume")
    laptop.end(transcript(first, user(LATER)))
    assert portal.texts == [LATER]


def test_a_switch_turned_off_at_the_last_moment_ends_the_matter(laptop, portal, agreed, transcript):
    portal.scripts["messages"] = lambda handler: handler.refuse(403, "consent_off")
    laptop.end(transcript(first := user(RULE)))
    portal.scripts = {}
    laptop.end(transcript(first))
    assert (portal.accepted, list(laptop.own.glob("outbox/*"))) == ([], [])


def test_a_resumed_session_sends_only_what_is_new(laptop, portal, agreed, transcript):
    laptop.end(transcript(first := user(RULE)))
    laptop.end(transcript(first))
    laptop.end(transcript(first, user(LATER)))
    assert [len(body["messages"]) for body in portal.accepted] == [1, 1]
    assert portal.texts == [RULE, LATER]


def test_only_an_unreadable_transcript_is_reported_as_empty(laptop, portal, agreed, transcript):
    laptop.end(laptop.folder / "never written.jsonl")
    laptop.end(transcript({"unknown": "format"}), cursor_version="3")
    assert portal.accepted == []
    laptop.end(transcript({"unknown": "format"}))
    assert [(body["messages"], body["final"]) for body in portal.accepted] == [([], True)]


def test_a_long_session_is_sent_within_the_portals_limits(laptop, portal, agreed, transcript):
    typed = [f"Rule {n}" for n in range(250)] + [f"{n} {'ş' * 19_000}" for n in range(12)]
    laptop.end(transcript(*map(user, typed)))
    assert portal.texts == typed
    assert max(len(body["messages"]) for body in portal.accepted) == 200
    assert max(len(json.dumps(body)) for body in portal.accepted) < 1_000_000
    assert [body["final"] for body in portal.accepted] == [False, False, True]


def test_the_hook_returns_while_the_portal_is_still_silent(laptop, portal, agreed, transcript):
    released = threading.Event()

    def late(handler):
        released.wait()
        handler.answer(*portal.usual_answer("me", {}))

    portal.scripts["me"] = late
    laptop.hook("sessionend", transcript_path=str(transcript(user(RULE))))
    assert portal.texts == []
    released.set()
    assert wait_until(lambda: portal.texts, "it is sent", seconds=60) == [RULE]


@pytest.mark.parametrize("route", ["me", "messages"])
def test_a_failed_session_is_sent_at_the_next_start(laptop, portal, agreed, transcript, route):
    portal.fail(route)
    laptop.end(transcript(user(RULE)))
    assert RULE not in next(laptop.own.glob("outbox/*")).read_text()
    portal.scripts = {}
    laptop.start()
    wait_for_outcome(laptop, "1 sent")
    assert (portal.texts, list(laptop.own.glob("outbox/*"))) == ([RULE], [])


def test_there_is_one_retry_and_no_more(laptop, portal, agreed, transcript):
    portal.fail("messages")
    laptop.end(transcript(user(RULE)))
    laptop.start()
    wait_for_outcome(laptop, "given up")
    assert (len(portal.bodies("messages")), list(laptop.own.glob("outbox/*"))) == (2, [])


def test_a_retry_asks_about_the_switch_again(laptop, portal, agreed, transcript):
    portal.fail("me")
    laptop.end(transcript(user(RULE)))
    portal.scripts, portal.switch = {}, False
    laptop.start()
    wait_for_outcome(laptop, "switch was off")
    assert portal.bodies("messages") == []


def test_a_worktree_shares_its_parents_consent_and_a_clone_does_not(
    laptop, portal, agreed, transcript
):
    laptop.commit()
    laptop.git("worktree", "add", "-q", "../feature")
    laptop.git("clone", "-q", ".", "../clone")
    laptop.end(transcript(user(LATER)), cwd=laptop.folder / "clone")
    laptop.end(transcript(user(RULE)), cwd=laptop.folder / "feature")
    assert portal.texts == [RULE]


def test_a_lower_tier_withdraws_consent(laptop, portal, agreed, transcript):
    laptop.install(portal, "--tier", "hook")
    laptop.install(portal, "--tier", "full")
    laptop.end(transcript(user(RULE)))
    assert portal.accepted == []
