import pytest

from tests.support.cast import run_jobs
from topics import actions
from topics.models import Topic


@pytest.fixture(autouse=True)
def files_under_code(scripted):
    scripted.filings["Use uv"] = "Code", "decision"


def filed(cast, note_id):
    run_jobs()
    note = cast.agent.note(note_id)
    return note["topic"], note["kind"]


def topic_id(cast, name):
    return Topic.objects.named(cast.workspace, name).pk


def test_the_model_fills_in_topic_and_kind_without_outdating_the_writer(cast):
    note_id = cast.agent.add("Use uv")
    assert filed(cast, note_id) == ("Code", "decision")
    assert cast.agent.events(note_id) == ["created", "guessed", "filed"]
    assert cast.agent.patch(f"notes/{note_id}", kind="rule", version=1).status_code == 200


def test_a_pinned_note_in_the_inbox_is_filed_too(cast):
    assert filed(cast, cast.pin("Use uv", kind="rule")) == ("Code", "rule")


def test_a_note_that_fits_nowhere_stays(cast):
    assert filed(cast, cast.agent.add("The fern needs water")) == ("Inbox", "fact")


@pytest.mark.parametrize("topic", ["Writing", "Inbox"])
def test_a_persons_choice_wins_even_while_the_model_thinks(cast, scripted, topic):
    note_id = cast.agent.add("Use uv")
    scripted.meanwhile = lambda: cast.admin.by_hand.patch(f"notes/{note_id}", topic=topic)
    assert filed(cast, note_id)[0] == topic


def test_a_merge_that_races_with_filing_wins(cast, scripted):
    note_id = cast.agent.add("Use uv")
    code, environment = topic_id(cast, "Code"), topic_id(cast, "Environment")
    scripted.meanwhile = lambda: actions.merge_topics(cast.admin.actor, code, into_id=environment)
    assert filed(cast, note_id)[0] == "Environment"


def test_a_deletion_that_races_with_filing_leaves_the_note_in_the_inbox(cast, scripted):
    note_id = cast.agent.add("Use uv")
    scripted.meanwhile = lambda: actions.delete_topic(cast.admin.actor, topic_id(cast, "Code"))
    assert filed(cast, note_id)[0] == "Inbox"


def test_an_edit_that_races_with_filing_is_filed_by_its_new_text(cast, scripted):
    note_id = cast.agent.add("Use uv")
    scripted.meanwhile = lambda: cast.agent.patch(f"notes/{note_id}", text="The fern needs water")
    assert filed(cast, note_id) == ("Inbox", "fact")


def test_a_new_topic_gets_a_chance_at_the_inbox(cast, scripted):
    scripted.filings["Interviews take an hour"] = "Hiring", "fact"
    note_id = cast.agent.add("Interviews take an hour")
    assert filed(cast, note_id)[0] == "Inbox"
    cast.admin.by_hand.post("topics", name="Hiring")
    assert filed(cast, note_id)[0] == "Hiring"


def test_a_kind_that_a_writer_confirms_is_not_guessed(cast):
    note_id = cast.pin("Use uv")
    cast.admin.by_hand.patch(f"notes/{note_id}", kind="fact")
    assert filed(cast, note_id) == ("Code", "fact")


@pytest.mark.model
@pytest.mark.parametrize(("name", "topic"), [("Recipes", "Inbox"), ("Engineering", "Engineering")])
def test_a_renamed_topic_attracts_by_its_new_name(cast, real_models, name, topic):
    cast.agent.add("Functions get type annotations.", topic="Code")
    code = Topic.objects.named(cast.workspace, "Code").pk
    cast.admin.by_hand.patch(f"topics/{code}", name=name)
    note_id = cast.agent.add("Use pytest fixtures instead of setUp methods in Python tests.")
    run_jobs()
    assert cast.agent.note(note_id)["topic"] == topic

    cast.admin.by_hand.patch(f"topics/{code}", name="Code")
    run_jobs()
    assert cast.agent.note(note_id)["topic"] == "Code"


@pytest.mark.model
def test_an_empty_topic_attracts_only_what_fits(cast, real_models):
    cast.admin.by_hand.post("topics", name="Recipes")
    texts = [
        "The lentil soup needs two onions, a carrot and twenty minutes on the stove.",
        "The courtyard gate is locked after 19:00.",
        "The plants by the window are watered on Mondays.",
        "The office printer jams on thick paper.",
        "Visitors park behind the building.",
    ]
    ids = [cast.agent.add(text) for text in texts]
    run_jobs()
    assert [cast.agent.note(pk)["topic"] == "Recipes" for pk in ids] == [True] + [False] * 4
