"""The queue. Workspaces take turns; within one, priority decides."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from memoryportal.background import registry
from memoryportal.background.models import Heartbeat, Job
from memoryportal.core import logs, outages
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Workspace

logger = logging.getLogger(__name__)

LONGEST_RETRY_SECONDS = 3_600
WORKER_DIED = "WorkerDied"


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
    Job.objects.create(
        workspace_id=workspace_id,
        task=registry.name_of(task),
        subject_id=subject_id,
        priority=priority,
        needs_model=needs_model,
        due_at=due_at or timezone.now(),
    )


def due(*, model_ready: bool) -> QuerySet[Job]:
    jobs = Job.objects.filter(due_at__lte=timezone.now())
    return jobs if model_ready else jobs.filter(needs_model=False)


def pending_count(workspace: Workspace) -> int:
    return workspace.jobs.filter(Q(due_at__lte=timezone.now()) | ~Q(claimed_by="")).count()


def claim_next(worker: str, *, model_ready: bool, after_workspace: int = 0) -> Job | None:
    while job := _next(due(model_ready=model_ready), after_workspace):
        # Counted before the work starts, so that a job that kills its worker is counted too.
        claimed = Job.objects.filter(pk=job.pk, attempts=job.attempts).update(
            claimed_by=worker,
            attempts=F("attempts") + 1,
            due_at=timezone.now() + timedelta(seconds=2 * settings.WORKER_TIMEOUT),
        )
        if claimed:
            job.claimed_by, job.attempts = worker, job.attempts + 1
            return job
    return None


def run(job: Job) -> None:
    same_work = Job.objects.filter(
        workspace=job.workspace_id, task=job.task, subject_id=job.subject_id
    )
    # This run also answers requests for the same work that were made before it began.
    answered = [job.pk, *same_work.filter(claimed_by="").values_list("pk", flat=True)]
    try:
        registry.function_named(job.task)(job.subject_id)
    except Exception as error:
        if outages.recognise(error):
            _retry_later(job, counts=False)
        else:
            logger.error("%s(%d) failed.\n%s", job.task, job.subject_id, logs.describe(error))
            _retry_later(job, failure=type(error).__name__[:100])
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


def _next(jobs: QuerySet[Job], after_workspace: int) -> Job | None:
    jobs = jobs.order_by("workspace", "priority", "pk")
    job = jobs.filter(workspace__gt=after_workspace).first() or jobs.first()
    if job and job.priority == Job.Priority.URGENT:
        # Newest first, so that someone waiting now does not stand behind a bulk load.
        return jobs.filter(workspace=job.workspace_id, priority=job.priority).last()
    return job
