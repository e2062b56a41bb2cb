from datetime import timedelta

import pytest
from django.utils import timezone

from memoryportal.background import health, jobs
from memoryportal.background.models import Heartbeat, Job
from tests.support.cast import run_jobs

URGENT, CHECK, FILING, TIDYING = Job.Priority
NOTE = "a private note"


def nothing(subject_id):
    pass


def failing(subject_id):
    raise ValueError(NOTE)


def queue(person, subject_id, priority=FILING, task=nothing):
    jobs.enqueue(task, subject_id, workspace_id=person.member.workspace_id, priority=priority)


def claim(worker="w", after_workspace=0):
    return jobs.claim_next(worker, model_ready=True, after_workspace=after_workspace)


def test_a_backlog_delays_neither_a_check_nor_another_workspace(cast):
    for number in range(10, 15):
        queue(cast.admin, number)
    for person, number, priority in [
        (cast.admin, 2, URGENT),
        (cast.admin, 1, URGENT),
        (cast.admin, 3, CHECK),
        (cast.outsider, 20, TIDYING),
    ]:
        queue(person, number, priority)
    order, workspace = [], 0
    while job := claim(after_workspace=workspace):
        order.append(job.subject_id)
        workspace = job.workspace_id
    assert order == [1, 20, 2, 3, 10, 11, 12, 13, 14]


@pytest.mark.parametrize("recovery", ["released", "expired"])
def test_a_claimed_job_is_pending_and_returns_if_its_worker_dies(cast, recovery):
    queue(cast.admin, 1)
    assert claim("dead") and not claim()
    assert cast.agent.get("status").json()["pending"] == 1
    assert cast.outsider.agent.get("status").json()["pending"] == 0
    if recovery == "released":
        jobs.release_claims(besides=health.living_workers())
    else:
        Job.objects.update(due_at=timezone.now())
    assert claim().attempts == 2


def test_a_failing_job_is_kept_backs_off_and_logs_no_text(cast, caplog):
    queue(cast.admin, 1, task=failing)
    for _ in range(2):
        jobs.run(claim())
    assert claim() is None
    assert Job.objects.get().attempts == 2
    assert "ValueError" in caplog.text and NOTE not in caplog.text


def test_one_run_answers_earlier_requests_for_the_same_work(cast):
    for _ in range(3):
        queue(cast.admin, 1)
    jobs.run(claim())
    assert not Job.objects.exists()


@pytest.mark.parametrize("state", ["loading", "ready", "unavailable"])
def test_the_status_is_the_living_workers(cast, state):
    health.beat("w", state)
    assert cast.agent.get("status").json()["model"] == state
    Heartbeat.objects.update(at=timezone.now() - timedelta(hours=1))
    assert cast.agent.get("status").json()["model"] == "unavailable"


def test_a_notification_is_mailed_with_a_link_and_no_note_text(cast, settings, mailoutbox):
    settings.SENDS_EMAIL = True
    cast.admin.user.email, cast.admin.user.language = "admin@example.com", "tr"
    cast.admin.user.save()
    held = cast.agent.add("Use npm", conflicts_with=cast.pin("Use pnpm"))
    run_jobs()
    [mail] = mailoutbox
    assert mail.to == ["admin@example.com"] and "çelişiyor" in mail.subject
    assert f"{settings.BASE_URL}/w/team/notes/{held}/" in mail.body
    assert "npm" not in mail.subject + mail.body
