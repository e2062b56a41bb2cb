import json
from pathlib import Path

import pytest

from memoryportal.client.commands import evaluate
from memoryportal.client.errors import Problem
from memoryportal.client.evaluation.answers import gives, supplier
from memoryportal.client.evaluation.model import Model
from memoryportal.client.evaluation.questions import Question, parse

PYTHON_QUESTION = {"question": "Which Python does CI use?", "expected": "3.12"}
QUESTIONS = {
    "introduction": "We sell bicycles.",
    "questions": [
        PYTHON_QUESTION,
        {"question": "What do we sell?", "expected": ["bikes", "bicycles"]},
        {"question": "Who is on leave?", "expected": None},
    ],
}
CONTEXT = (
    "<memory>\n- [#4 fact] Staging ran 3.12 once.\n- [#7 fact] CI uses Python 3.12.\n</memory>"
)


@pytest.fixture
def agent(shared_portal, monkeypatch, tmp_path):
    agent = shared_portal.new_team().agent
    monkeypatch.setenv("MEMORYPORTAL_URL", agent.url)
    monkeypatch.setenv("MEMORYPORTAL_TOKEN", agent.token)
    monkeypatch.chdir(tmp_path)
    Path("questions.json").write_text(json.dumps(QUESTIONS))
    return agent


@pytest.mark.parametrize(
    ("text", "answer", "right"),
    [
        ("It is Python 3.12.", "3.12", True),
        ("3.12", "3.1", False),
        ("3.12", "12", False),
        ("pnpm", "npm", False),
        ("C++", "C#", False),
        ("SALI günü", "salı", True),
        ("İzmir'de", "izmir", True),
        ("at pick up", "pick-up", True),
        ("标题使用英文", "英文", True),
        ("anything", "€", False),
    ],
)
def test_an_answer_is_matched_by_whole_words(text, answer, right):
    assert gives(text, [answer]) is right


def test_the_note_closest_to_the_question_supplied_the_answer():
    assert supplier(CONTEXT, Question("Which Python does CI use?", ["3.12"], None)).id == 7
    assert supplier(CONTEXT, Question("A label is no answer?", ["7", "fact"], None)) is None


def test_questions_come_as_a_document_a_list_or_lines():
    one = '{"question": "Which?", "expected": 3.10}'
    for text in (f'{{"questions": [{one}, {one}]}}', f"[{one}, {one}]", f"{one}\r\n\r\n{one}\r\n"):
        assert parse(text).questions == [Question("Which?", ["3.10"], None)] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no questions"),
        ('{"question": "A?", "expected": "b"}\n{oops', "line 2"),
        ('[{"question": "A?"}]', "Question 1 needs"),
        ('[{"question": "A?", "expected": ""}]', "expected must be"),
        ('[{"question": "A?", "answer": "b"}]', "'answer'"),
    ],
)
def test_a_bad_file_names_its_fault(text, cause):
    with pytest.raises(Problem, match=cause):
        parse(text)


@pytest.mark.parametrize(
    ("command", "seconds", "cause"),
    [
        ("no-such-model", 60, "cannot be started"),
        ("sh -c 'echo out of memory >&2; exit 3'", 60, "status 3. out of memory"),
        ("sleep 60", 0.05, "--timeout"),
    ],
)
def test_a_failing_command_is_not_scored_as_a_wrong_answer(command, seconds, cause):
    with pytest.raises(Problem, match=cause):
        Model(command, seconds=seconds).answer("Hello")


@pytest.mark.live
def test_both_scores_are_reported_and_no_run_is_started(agent, capsys):
    note_id = agent.add("CI uses Python 3.12.")["id"]
    last_run = agent.post("runs")["id"]
    # Answers with what it was told, less the task and the question.
    assert evaluate.run(["questions.json", "--json", "--command", "grep -E 'uses|sell b'"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert {name: (score["count"], score["of"]) for name, score in report["scores"].items()} == {
        "held": (1, 2),
        "with_memory": (2, 2),
        "without_memory": (1, 2),
        "admitted_with_memory": (0, 1),
        "admitted_without_memory": (0, 1),
    }
    assert report["questions"][0]["note"]["id"] == note_id
    assert agent.post("runs")["id"] == last_run + 1


@pytest.mark.live
def test_without_a_command_it_says_what_memory_held(agent, capsys):
    note_id = agent.add("CI uses Python 3.12.", scope="project", project="api")["id"]
    evaluate.run(["questions.json"])
    assert "0 of 2" in capsys.readouterr().out
    evaluate.run(["questions.json", "--project", "api"])
    output = capsys.readouterr().out
    assert f"#{note_id} CI uses" in output and "1 of 2 (50%)" in output and "Right" not in output
