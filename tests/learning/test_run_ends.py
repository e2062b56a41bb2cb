import pytest

from tests.support.cast import refusal, run_jobs
from tests.support.made_up import password
from tests.support.tables import tables_holding


def finish(api, run=None, **body):
    response = api.post(f"runs/{run or api.run()['id']}/finish", **body)
    assert response.status_code == 200, response.content
    return response.json()


def outcomes(results):
    return [(result["error"] or {}).get("code", result["outcome"]) for result in results]


def attempts(story):
    """`-a +b` is approach a failing, then b working."""
    return [
        {"operation": "Install", "approach": step[1:], "ok": step[0] == "+", "error": "exit 1"}
        for step in story.split()
    ]


def test_each_learning_has_its_own_outcome_and_a_retry_adds_nothing(cast):
    run = cast.agent.run(project="api")["id"]
    learnings = [
        "The build needs Node 22",
        {"text": "Seed before the tests", "kind": "lesson", "scope": "project"},
        f"The password is {password()}",
        "x" * 501,
    ]
    first = finish(cast.agent, run, learnings=learnings)["learnings"]
    assert outcomes(first) == ["created", "created", "secret", "too_long"]
    assert (first[1]["note"]["project"], first[1]["note"]["source"]["run"]) == ("api", run)
    again = finish(cast.agent, run, learnings=learnings[:2])["learnings"]
    assert outcomes(again) == ["ignored", "ignored"]


def test_a_person_token_pins_no_learning(cast):
    [result] = finish(cast.admin.by_hand, learnings=["The build needs Node 22"])["learnings"]
    assert not result["note"]["pinned"]


def test_in_a_chat_run_an_agent_saves_only_what_was_dictated(cast):
    run = cast.agent.run(mode="chat")["id"]
    assert refusal(cast.agent.post("notes", text="Likes tea", run=run)) == (403, "not_dictated")
    dictated = {"text": "Serve tea", "dictated": True, "quote": "Always serve tea"}
    ending = finish(cast.agent, run, learnings=["Likes tea", dictated])
    assert outcomes(ending["learnings"]) == ["not_dictated", "created"]


def test_fail_fail_succeed_gives_a_lesson_that_names_what_worked(cast):
    run = cast.agent.run(project="api")["id"]
    [lesson] = finish(cast.agent, run, attempts=attempts("-npm -yarn +pnpm"))["lessons"]
    note = lesson["note"]
    assert note["text"] == "For “Install”, this worked after other tries failed: pnpm"
    assert (note["kind"], note["project"]) == ("lesson", "api")
    assert note["source"]["quote"] == "npm → exit 1\nyarn → exit 1"


@pytest.mark.parametrize("story", ["-a +b", "-a -b", "+c -a -b", "-a -a +a", "-a +b -a +c"])
def test_other_stories_give_no_lesson(cast, story):
    assert finish(cast.agent, attempts=attempts(story))["lessons"] == []


def test_failures_of_another_operation_do_not_count(cast):
    tried = attempts("-a -b +c")
    tried[0]["operation"] = "Deploy"
    assert finish(cast.agent, attempts=tried)["lessons"] == []


def test_a_secret_in_a_failed_attempt_is_stored_nowhere(cast):
    tried = attempts("-a -b +c")
    tried[0]["error"] = f"export DB_PASSWORD={password()}"
    assert outcomes(finish(cast.agent, attempts=tried)["lessons"]) == ["created"]
    assert tables_holding(password()) == []


@pytest.mark.parametrize("mode", ["task", "chat"])
def test_feedback_is_evaluated_and_pinned_only_if_said_to_last(cast, scripted, mode):
    scripted.mark("cite sources", instruction=True, permanent=True)
    scripted.mark("titles are short", instruction=True)
    run = cast.agent.run(mode=mode)["id"]
    feedback = ["Always cite sources", "Fix line 3", "titles are short"]
    assert finish(cast.agent, run, feedback=feedback)["feedback"] == 3
    assert finish(cast.agent, run, feedback=feedback[0])["feedback"] == 0
    run_jobs()
    pinned = {note["text"]: note["pinned"] for note in cast.agent.results("notes")}
    assert pinned == {"Cite sources.": True, "Titles are short.": False}


def test_another_member_s_run_answers_as_a_missing_one(cast):
    run = cast.teammate.agent.run()["id"]
    answers = [cast.agent.post(f"runs/{number}/finish") for number in (run, run + 1)]
    assert refusal(answers[0]) == (404, "not_found")
    assert answers[0].content == answers[1].content


def test_too_many_learnings_store_nothing(cast):
    run = cast.agent.run()["id"]
    response = cast.agent.post(f"runs/{run}/finish", learnings=[f"N{n}" for n in range(51)])
    assert refusal(response) == (400, "too_long")
    assert cast.agent.texts() == []
