import time
from typing import Any

from django_q.brokers.orm import ORM
from django_q.tasks import async_task

from memoryportal.background import health, jobs
from memoryportal.background.models import ModelState

HEARTBEAT_SECONDS = 3


class JobBroker(ORM):  # type: ignore[misc]
    """The ORM broker, which also queues a turn of work when a job or a heartbeat is due.

    So a write only inserts its job, and no wake-up call can be lost. The heartbeat travels the
    same way as real work, so it stops when any part of the cluster hangs.
    """

    _last_turn = 0.0

    def dequeue(self) -> Any:
        tasks = super().dequeue()
        if not tasks and self._turn_is_due():
            self._last_turn = time.monotonic()
            async_task("memoryportal.background.tasks.work", broker=self)
        return tasks

    def _turn_is_due(self) -> bool:
        if time.monotonic() - self._last_turn > HEARTBEAT_SECONDS:
            return True
        ready = health.living_workers().filter(model_state=ModelState.READY).exists()
        return jobs.due(model_ready=ready).exists()
