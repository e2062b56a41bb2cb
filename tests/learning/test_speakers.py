"""What a person said stays theirs, and what they ask for is never dropped in silence."""

import pytest

from tests.support.cast import run_jobs
from tests.support.made_up import password
from tests.support.tables import tables_holding

RULE = "we always pair on deploys"
SAID = f"I'm leaving in March, so from now on {RULE}"


def say(person, text):
    person.agent.post("messages", channel="chat", thread="t", messages=[{"id": 1, "text": text}])
    run_jobs()


def told(person):
    return [entry["kind"] for entry in person.agent.results("notifications")]


@pytest.fixture(params=["chat", "dictation"])
def rule(cast, scripted, request):
    scripted.mark(RULE, instruction=True, shared=True, permanent=True)
    if request.param == "chat":
        say(cast.owner, SAID)
    else:
        cast.agent.add(RULE, dictated=True, quote=SAID)
    return cast.agent.results("notes")[0]["id"]


def test_others_see_the_rule_alone(cast, rule):
    def all_shown(person):
        answers = [person.by_hand.get(path) for path in ("notes", f"notes/{rule}")]
        answers += [person.agent.post("notes", text=RULE, scope="workspace")]
        answers += [person.browser.get(f"/w/team/notes/{rule}/")]
        return ["leaving in March" in answer.text for answer in answers]

    assert all(all_shown(cast.owner))
    assert not any(all_shown(cast.admin) + all_shown(cast.teammate) + all_shown(cast.superuser))


def test_only_the_speaker_removes_the_quote(cast, rule):
    cast.admin.by_hand.delete(f"notes/{rule}/quotes")
    assert cast.agent.delete(f"notes/{rule}/quotes").status_code == 403
    assert tables_holding("leaving in March") == ["notes_source"]
    cast.owner.browser.post(f"/w/team/notes/{rule}/", {"action": "unquote"})
    assert tables_holding("leaving in March") == []


def test_a_dictation_that_is_too_long_is_answered(cast, scripted):
    words = "always " * 85 + "pair"
    scripted.mark(words, instruction=True)
    say(cast.owner, f"From now on {words}")
    assert told(cast.owner) == ["too_long"]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Remember that the audit is on 3 March", ["not_lasting"]),
        ("Thanks. Please don't forget: the audit is on 3 March", ["not_lasting"]),
        ("Denetim 3 Mart'ta, unutma.", ["not_lasting"]),
        (f"Remember that the NAS password is {password()}", ["held_secret"]),
        ("I can't remember the date of the audit", []),
        ("Don't remember this: the audit is on 3 March", []),
    ],
    ids=range(6),
)
def test_a_request_that_gives_no_note_is_answered_once(cast, scripted, text, answer):
    say(cast.owner, text)
    say(cast.owner, text)
    assert (told(cast.owner), told(cast.admin)) == (answer, [])


def test_a_request_for_what_a_person_put_away_is_answered(cast, scripted):
    scripted.mark(RULE, instruction=True, shared=True)
    cast.admin.by_hand.delete(f"notes/{cast.agent.add(RULE)}")
    say(cast.owner, SAID)
    assert told(cast.owner) == ["put_away"]
