"""What django-q2 runs."""

import time

from django.conf import settings
from django_q.models import Schedule

from memoryportal.background import health, jobs, loading

# A turn is short, so that scheduled tasks and heartbeats get theirs.
TURN_SECONDS = 2

_last_workspace = 0


def work() -> None:
    """Show a sign of life, then run due jobs for one turn."""
    global _last_workspace
    worker = health.worker_name()
    health.beat(worker, loading.judge.state, loading.judge.reason)
    end = time.monotonic() + TURN_SECONDS
    while time.monotonic() < end:
        job = jobs.claim_next(
            worker, model_ready=loading.judge.value is not None, after_workspace=_last_workspace
        )
        if job is None:
            return
        _last_workspace = job.workspace_id
        jobs.run(job)


def install_schedules() -> None:
    Schedule.objects.exclude(name__in=settings.SCHEDULED_TASKS).delete()
    for task, minutes in settings.SCHEDULED_TASKS.items():
        Schedule.objects.update_or_create(
            name=task,
            defaults={"func": task, "schedule_type": Schedule.MINUTES, "minutes": minutes},
        )
