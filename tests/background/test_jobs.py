from datetime import timedelta

import psycopg
import pytest
from django.utils import timezone
from django_q.models import Schedule

from memoryportal.background import health, jobs, local_models, registry, tasks
from memoryportal.background.models import Heartbeat, Job
from tests.support.cast import run_jobs

URGENT, CHECK, FILING, TIDYING = Job.Priority
NOTE = "a private note"


def nothing(subject_id):
    pass


def failing(subject_id):
    raise ValueError(NOTE)


def losing_the_database(subject_id):
    raise psycopg.errors.AdminShutdown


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


def test_a_turn_takes_over_from_silent_workers_and_leaves_living_ones_alone(cast, scripted):
    for number, worker in enumerate(["living", "silent", tasks.this_worker.name]):
        queue(cast.admin, number)
        health.beat(worker, "ready")
        claim(worker)
    Heartbeat.objects.filter(worker="silent").update(at=timezone.now() - timedelta(hours=1))
    tasks.work()
    assert list(Job.objects.values_list("claimed_by", flat=True)) == ["living"]


def test_an_outage_does_not_count_against_a_job(cast):
    queue(cast.admin, 1, task=losing_the_database)
    for _ in range(5):
        Job.objects.update(due_at=timezone.now())
        jobs.run(claim())
    job = Job.objects.get()
    assert job.attempts == 0 and job.due_at < timezone.now() + timedelta(seconds=10)


def test_a_late_failure_leaves_another_workers_claim_alone(cast):
    queue(cast.admin, 1, task=failing)
    late = claim("slow")
    jobs.release_claims(besides=health.living_workers())
    claim("successor")
    jobs.run(late)
    assert Job.objects.get().claimed_by == "successor"


def test_schedules_are_installed_once_over_whatever_was_there(db, settings):
    for name in [*reversed(settings.SCHEDULED_TASKS), *settings.SCHEDULED_TASKS, "gone"]:
        Schedule.objects.create(name=name, func=name)
    tasks.install_schedules()
    installed = list(Schedule.objects.order_by("pk").values_list("name", "next_run"))
    assert [name for name, _next_run in installed] == list(settings.SCHEDULED_TASKS)
    tasks.install_schedules()
    assert list(Schedule.objects.order_by("pk").values_list("name", "next_run")) == installed


def test_a_web_node_without_the_small_model_says_so(cast, monkeypatch):
    health.beat("elsewhere", "ready")
    monkeypatch.setattr(local_models, "query_embedder", embedder := local_models.Slot())
    embedder.started, embedder.reason = True, "The folder lacks config.json."
    assert cast.agent.get("status").json()["model"] == "unavailable"
    assert "searches by words alone" in cast.admin.browser.get("/w/team/").text


def test_healthz_follows_the_heartbeat(db, client):
    health.beat("w", "loading")
    alive = client.get("/healthz").json()
    assert (alive["database"], alive["worker"], alive["workers"]) == (True, True, 1)
    Heartbeat.objects.update(at=timezone.now() - timedelta(hours=1))
    silent = client.get("/healthz")
    assert silent.status_code == 200
    assert silent.json() == {"database": True, "worker": False, "workers": 0, "heartbeat_age": None}


def test_every_listed_task_is_stored_under_its_name():
    assert [registry.name_of(registry.function_named(name)) for name in registry.TASKS] == [
        *registry.TASKS
    ]


def test_a_job_that_version_0_1_0_stored_still_runs(cast, scripted):
    cast.pin("A pin")
    note_id = cast.agent.add("A rule", kind="rule")
    assert set(Job.objects.values_list("task", flat=True)) <= set(registry.TASKS)
    Job.objects.filter(task="check_note").update(task="conflicts.checking.check_note")
    run_jobs()
    assert cast.agent.status(note_id) == "active"
