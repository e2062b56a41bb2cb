"""What django-q2 runs."""

import logging
import time
from dataclasses import dataclass

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import Schedule

from memoryportal.background import health, jobs, local_models
from memoryportal.core import logs, outages

logger = logging.getLogger(__name__)

# A turn is short, so that scheduled tasks and heartbeats get theirs.
TURN_SECONDS = 2


@dataclass
class WorkerState:
    # Its supervisor replaces this with the name that it knows the worker by.
    name: str
    settled_in: bool = False
    last_workspace: int = 0


this_worker = WorkerState(health.new_worker_name())


@outages.skipped_during()
def work() -> None:
    """Show a sign of life, take over what dead workers left, then run due jobs for one turn."""
    worker = this_worker
    health.beat(worker.name, local_models.judge.state, local_models.judge.reason)
    if not worker.settled_in:
        install_schedules()
        health.forget_silent()
        worker.settled_in = True
    # Between turns this worker runs nothing, so a claim of its own is left from an outage.
    jobs.release_claims(besides=health.living_workers().exclude(worker=worker.name))

    end = time.monotonic() + TURN_SECONDS
    while time.monotonic() < end:
        ready = local_models.judge.value is not None
        job = jobs.claim_next(worker.name, model_ready=ready, after_workspace=worker.last_workspace)
        if job is None:
            return
        worker.last_workspace = job.workspace_id
        jobs.run(job)


def run_scheduled(task: str) -> None:
    """Catches what django-q2 would log and store with its message, which can quote a note."""
    try:
        with outages.skipped_during():
            import_string(task)()
    except Exception as error:
        logger.error("%s failed.\n%s", task, logs.describe(error))


def install_schedules() -> None:
    """By fixed ids, so that workers which start together agree on one row for each task."""
    for number, (task, minutes) in enumerate(settings.SCHEDULED_TASKS.items(), start=1):
        details = {
            "name": task,
            "func": f"{__name__}.{run_scheduled.__name__}",
            "args": repr(task),
            "schedule_type": Schedule.MINUTES,
            "minutes": minutes,
        }
        if not Schedule.objects.filter(pk=number, **details).exists():
            details["next_run"] = timezone.now()
            Schedule.objects.update_or_create(pk=number, defaults=details)
    Schedule.objects.filter(pk__gt=len(settings.SCHEDULED_TASKS)).delete()
