import pytest

from memoryportal.background import jobs
from memoryportal.background.models import Job
from notes.models import Link, Note
from tests.admin.rows import add_rows
from tests.support.cast import run_jobs
from tests.support.forms import said


def queues(admin):
    return {str(queue.title): queue.total for queue in admin.get("").context["queues"]}


def test_the_front_page_lists_what_needs_a_person(cast, admin):
    assert "Nothing needs you" in admin.get("").text
    add_rows(cast, range(6))
    names = ["Conflicts", "Proposals", "Possible contradictions", "Stale notes", "Failed jobs"]
    assert queues(admin) == dict.fromkeys(names, 6)


@pytest.mark.parametrize(
    ("action", "left"),
    [("keep_pinned", ["Pin"]), ("keep_new", ["New"]), ("keep_both", ["New", "Pin"])],
)
def test_conflicts_are_decided_after_a_confirmation(cast, admin, action, left):
    cast.agent.add("New", conflicts_with=cast.pin("Pin"))
    [conflict] = admin.rows("conflicts/conflict/")
    page = admin.act("conflicts/conflict/", action, [conflict])
    assert queues(admin) == {"Conflicts": 1}
    admin.go_on(page)
    assert cast.agent.texts() == left and queues(admin) == {}
    assert "(admin)" in admin.get(f"conflicts/conflict/{conflict}/change/").text


class TestPossibleContradictions:
    @pytest.fixture
    def doubt(self, cast, admin, scripted):
        scripted.contradict("Ship on Monday", "Ship by rail")
        for text in ("Ship on Monday", "Ship by rail"):
            cast.agent.add(text, kind="fact")
        run_jobs()
        return admin.rows("conflicts/doubt/")

    @pytest.mark.parametrize(
        ("action", "left"), [("keep_older", ["Ship on Monday"]), ("keep_newer", ["Ship by rail"])]
    )
    def test_keeping_one_archives_the_other(self, cast, admin, doubt, action, left):
        admin.act("conflicts/doubt/", action, doubt)
        assert cast.agent.texts() == left and queues(admin) == {}

    def test_a_pair_that_is_right_is_not_raised_again(self, cast, admin, doubt):
        admin.act("conflicts/doubt/", "keep_both", doubt)
        cast.agent.patch(f"notes/{Note.objects.latest('pk').pk}", rationale="It is cheaper")
        run_jobs()
        assert len(cast.agent.texts()) == 2 and not Link.objects.exists()

    def test_an_edit_since_the_page_was_drawn_stops_the_decision(self, cast, admin, doubt):
        page = admin.get("conflicts/doubt/")
        cast.agent.patch(f"notes/{Note.objects.latest('pk').pk}", text="Ship by air")
        answer = admin.act("conflicts/doubt/", "keep_newer", doubt, page=page)
        assert "The note changed" in said(answer) and len(cast.agent.texts()) == 2


class TestFailedJobs:
    @pytest.fixture
    def failing(self, cast, scripted, monkeypatch):
        def fail(note, topics):
            raise ValueError(note.text)

        monkeypatch.setattr(scripted, "file", fail)
        shared = cast.agent.add("Shared words")
        cast.agent.add("Personal words", scope="personal")
        while job := jobs.claim_next("test", model_ready=True):
            jobs.run(job)
        monkeypatch.delattr(scripted, "file")
        return shared

    def test_only_those_about_shared_notes_show_and_none_quotes_its_note(self, admin, failing):
        assert Job.objects.exclude(failure="").count() == 2
        page = admin.get("background/job/")
        assert [job.subject_id for job in page.context["cl"].result_list] == [failing]
        assert "ValueError" in page.text and "Shared words" not in page.text

    def test_one_is_tried_again_or_given_up(self, admin, failing):
        [job] = admin.rows("background/job/")
        admin.act("background/job/", "retry", [job])
        run_jobs()
        assert not Job.objects.filter(pk=job).exists()
        Job.objects.update(subject_id=failing)
        admin.go_on(admin.act("background/job/", "discard", admin.rows("background/job/")))
        assert not Job.objects.exists()
