import time
from typing import Any

from django.db import close_old_connections, connection
from django_q.brokers import Broker
from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.tasks import async_task

from memoryportal.background import health, jobs, tasks
from memoryportal.background.models import ModelState
from memoryportal.core import outages

HEARTBEAT_SECONDS = 3
PAUSE_IN_OUTAGE_SECONDS = 1


class JobBroker(ORM):  # type: ignore[misc]
    """The ORM broker, which also gives its cluster a turn of work when a job or heartbeat is due.

    So a write only inserts its job, and no wake-up call can be lost. The heartbeat travels the
    same way as real work, so it stops when any part of the cluster hangs. A turn is not stored:
    another cluster cannot take it, and it needs no database.
    """

    _last_turn = 0.0

    @staticmethod
    def get_connection(list_key: str | None = None) -> Any:
        """Unlike the inherited one it does not connect, so a cluster can start in an outage."""
        if not connection.in_atomic_block:
            close_old_connections()
        return OrmQ.objects.all()

    def dequeue(self) -> Any:
        job_is_due = None
        with outages.skipped_during():
            if scheduled := super().dequeue():
                return scheduled
            job_is_due = self._job_is_due()
        if job_is_due is None:
            time.sleep(PAUSE_IN_OUTAGE_SECONDS)
        if not job_is_due and time.monotonic() - self._last_turn < HEARTBEAT_SECONDS:
            return None
        self._last_turn = time.monotonic()
        handover = _Handover()
        async_task(tasks.work, broker=handover)
        return [(None, handover.package)]

    def acknowledge(self, task_id: int) -> None:
        # Without this the task runs again later, which does no harm.
        with outages.skipped_during():
            super().acknowledge(task_id)

    def _job_is_due(self) -> bool:
        own = health.living_workers().filter(worker=tasks.this_worker.name)
        return jobs.due(model_ready=own.filter(model_state=ModelState.READY).exists()).exists()


class _Handover(Broker):  # type: ignore[misc]
    """Takes a task as django-q2 packs it."""

    def enqueue(self, task: str) -> None:
        self.package = task
