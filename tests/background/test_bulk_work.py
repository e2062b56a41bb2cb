import pytest

from memoryportal.background import jobs
from memoryportal.background.models import Job
from notes.models import Embedding
from tests.support.cast import run_jobs

TEXTS = [f"The {name} service is deployed on its own day" for name in "abcdefghijklmnopqrstuvwxyz"]


def import_notes(api, **fields):
    notes = [
        {"file": "a.md", "line": 1, "text": text, "scope": "workspace", **fields} for text in TEXTS
    ]
    assert api.post("imports/notes", notes=notes).status_code == 200


def run_one():
    jobs.run(jobs.claim_next("test", model_ready=True))


@pytest.mark.parametrize("kind", ["fact", "rule"])
def test_a_contradiction_is_held_ahead_of_an_import_on_either_side_of_it(cast, scripted, kind):
    cast.pin("Use pnpm")
    run_jobs()
    scripted.contradict("Use pnpm", "We use npm")
    note = cast.agent.add("We use npm", kind=kind)
    import_notes(cast.agent)
    run_one()
    assert cast.agent.status(note) == "conflicted"


def test_a_contradiction_is_held_ahead_of_an_agents_series(cast, scripted):
    cast.pin("Use pnpm")
    scripted.contradict("Use pnpm", "We use npm")
    *_series, note = [cast.agent.add(text, kind="fact") for text in [*TEXTS, "We use npm"]]
    run_one()
    assert cast.agent.status(note) == "conflicted"


def test_a_check_does_not_embed_an_import_of_pins_first(cast, scripted):
    import_notes(cast.admin.by_hand, pinned=True)
    scripted.contradict(TEXTS[0], text := "The a service is never deployed")
    note = cast.agent.add(text, kind="rule")
    run_one()
    assert Embedding.objects.count() < len(TEXTS)
    run_jobs()
    assert cast.agent.status(note) == "conflicted"


def test_what_bulk_work_causes_is_bulk_work(cast, scripted):
    cast.pin("Use pnpm")
    run_jobs()
    import_notes(cast.agent)
    run_one()
    assert set(Job.objects.filter(task="compare_with_peers").values_list("in_bulk")) == {(True,)}


def test_one_bad_note_in_a_batch_fails_alone(cast, scripted, monkeypatch):
    file_all, batches = scripted.file_all, []

    def failing(notes):
        batches.append(len(notes))
        if TEXTS[1] in [note.text for note, _topics in notes]:
            raise ValueError
        return file_all(notes)

    monkeypatch.setattr(scripted, "file_all", failing)
    ids = [cast.agent.add(text) for text in TEXTS[:4]]
    while job := jobs.claim_next("test", model_ready=True):
        jobs.run(job)
    assert batches == [4, 1, 1, 1, 1]
    assert list(Job.objects.values_list("subject_id", "failure")) == [(ids[1], "ValueError")]
