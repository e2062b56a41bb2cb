"""The queue. Workspaces take turns; within one, bulk work comes last, and priority decides."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F, Q, QuerySet, Value
from django.utils import timezone

from memoryportal.background import registry
from memoryportal.background.models import Heartbeat, Job
from memoryportal.background.signals import job_failed
from memoryportal.core import logs, outages
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Workspace

logger = logging.getLogger(__name__)

LONGEST_RETRY_SECONDS = 3_600
WORKER_DIED = "WorkerDied"

_in_bulk = ContextVar("in_bulk", default=False)
_gathered = ContextVar[list[Job] | None]("gathered", default=None)


def enqueue(
    task: Callable[[int], None],
    subject_id: int,
    *,
    workspace_id: int,
    priority: Job.Priority,
    needs_model: bool = True,
    due_at: datetime | None = None,
) -> None:
    """Have `task(subject_id)` run at least once. Call it in the transaction that needs it."""
    job = Job(
        workspace_id=workspace_id,
        task=registry.name_of(task),
        subject_id=subject_id,
        priority=priority,
        in_bulk=needs_model and _in_bulk.get(),
        needs_model=needs_model,
        due_at=due_at or timezone.now(),
    )
    if (gathered := _gathered.get()) is None:
        job.save()
    else:
        gathered.append(job)


@contextmanager
def together() -> Iterator[None]:
    """The jobs that are queued inside are stored at its end, in one statement."""
    if _gathered.get() is not None:
        yield
        return
    gathered: list[Job] = []
    token = _gathered.set(gathered)
    try:
        yield
    finally:
        _gathered.reset(token)
    Job.objects.bulk_create(gathered)


@contextmanager
def in_bulk(is_bulk: bool = True) -> Iterator[None]:
    """The model's jobs that are queued inside, and those they cause, give way to all others."""
    token = _in_bulk.set(is_bulk)
    try:
        yield
    finally:
        _in_bulk.reset(token)


def waiting_in_bulk(task: str, workspace_id: int) -> QuerySet[Job]:
    return Job.objects.filter(workspace=workspace_id, in_bulk=Value(True), task=task)


def due(*, model_ready: bool) -> QuerySet[Job]:
    jobs = Job.objects.filter(due_at__lte=timezone.now())
    return jobs if model_ready else jobs.filter(needs_model=False)


def pending_count(workspace: Workspace) -> int:
    return workspace.jobs.filter(Q(due_at__lte=timezone.now()) | ~Q(claimed_by="")).count()


def claim_next(worker: str, *, model_ready: bool, after_workspace: int = 0) -> Job | None:
    while job := _next(due(model_ready=model_ready), after_workspace):
        if _claim(job, worker):
            return job
    return None


def run(job: Job) -> None:
    batch = [job, *_claim_alike(job)]
    subjects = list(dict.fromkeys(each.subject_id for each in batch))
    same_work = Job.objects.filter(
        workspace=job.workspace_id, task=job.task, subject_id__in=subjects, claimed_by=""
    )
    # This run also answers requests for the same work that were made before it began.
    answered = [*(each.pk for each in batch), *same_work.values_list("pk", flat=True)]
    try:
        with in_bulk(job.in_bulk):
            registry.function_named(job.task)(*subjects)
    except Exception as error:
        is_outage = bool(outages.recognise(error))
        if not is_outage:
            logger.error("%s(%d) failed.\n%s", job.task, job.subject_id, logs.describe(error))
        # Each of a batch is tried alone next, which shows whose fault it was.
        failure = "" if is_outage or len(subjects) > 1 else type(error).__name__[:100]
        for each in batch:
            _retry_later(each, counts=not is_outage, failure=failure)
    else:
        Job.objects.filter(pk__in=answered).delete()


def release_claims(*, besides: QuerySet[Heartbeat]) -> None:
    """Hand back what dead workers were doing, without waiting for their claims to expire."""
    for job in Job.objects.exclude(claimed_by="").exclude(claimed_by__in=besides.values("worker")):
        # A restart interrupts a job too. One that takes its worker down does so again.
        _retry_later(job, failure=WORKER_DIED if job.attempts > 1 else "")


def retry_now(actor: Actor, job: Job) -> None:
    _at_rest(actor, job).update(due_at=timezone.now(), failure="")


def give_up(actor: Actor, job: Job) -> None:
    _at_rest(actor, job).delete()


def _at_rest(actor: Actor, job: Job) -> QuerySet[Job]:
    actor.require_admin()
    return actor.workspace.jobs.filter(pk=job.pk, claimed_by="")


def _retry_later(job: Job, *, counts: bool = True, failure: str = "") -> None:
    """An outage does not count against a job, so that work resumes as soon as it is over."""
    pause = min(4 ** min(job.attempts - 1, 10) - 1, LONGEST_RETRY_SECONDS)
    # Another worker may have claimed it since.
    Job.objects.filter(pk=job.pk, claimed_by=job.claimed_by, attempts=job.attempts).update(
        claimed_by="",
        failure=failure or job.failure,
        attempts=job.attempts if counts else job.attempts - 1,
        due_at=timezone.now() + timedelta(seconds=pause if counts else outages.RETRY_SECONDS),
    )
    if failure and not job.failure:
        job_failed.send(Job, job=job)


def _claim(job: Job, worker: str) -> bool:
    # Counted before the work starts, so that a job that kills its worker is counted too.
    claimed = Job.objects.filter(pk=job.pk, attempts=job.attempts).update(
        claimed_by=worker,
        attempts=F("attempts") + 1,
        due_at=timezone.now() + timedelta(seconds=2 * settings.WORKER_TIMEOUT),
    )
    if claimed:
        job.claimed_by, job.attempts = worker, job.attempts + 1
    return bool(claimed)


def _claim_alike(job: Job) -> list[Job]:
    task = registry.TASKS.get(job.task)
    if not task or task.at_once == 1 or job.attempts > 1:
        return []
    alike = _level_with(job, due(model_ready=True)).filter(task=job.task, attempts=0)
    return [each for each in alike[: task.at_once - 1] if _claim(each, job.claimed_by)]


def _next(jobs: QuerySet[Job], after_workspace: int) -> Job | None:
    in_turn = jobs.order_by("workspace", "in_bulk", "priority", "pk")
    job = in_turn.filter(workspace__gt=after_workspace).first() or in_turn.first()
    if not job or job.in_bulk or job.priority > Job.Priority.CHECK:
        return job
    # Newest first, so that what is written now does not stand behind an agent's long series.
    level = _level_with(job, jobs)
    waited_for = level if job.priority == Job.Priority.URGENT else level.filter(task="check_note")
    return waited_for.last() or job


def _level_with(job: Job, jobs: QuerySet[Job]) -> QuerySet[Job]:
    # Compared with a value, or SQLite would not use that column of the index.
    level = {"workspace": job.workspace_id, "in_bulk": Value(job.in_bulk), "priority": job.priority}
    return jobs.filter(**level).order_by("pk")
