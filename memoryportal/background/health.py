import os
import socket
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.background import loading
from memoryportal.background.models import Heartbeat, ModelState


@dataclass(frozen=True)
class ModelStatus:
    state: str
    reason: str = ""


def worker_name(process_group: int | None = None) -> str:
    """A cluster's processes share a process group, whose id its supervisor knows too."""
    return f"{socket.gethostname()[:80]}:{process_group or os.getpgrp()}"


def beat(worker: str, state: str, reason: str = "") -> None:
    Heartbeat.objects.update_or_create(
        worker=worker, defaults={"at": timezone.now(), "model_state": state, "reason": reason}
    )


def living_workers() -> QuerySet[Heartbeat]:
    silence = timedelta(seconds=settings.WORKER_TIMEOUT)
    return Heartbeat.objects.filter(at__gt=timezone.now() - silence)


def model_status() -> ModelStatus:
    workers = {heartbeat.model_state: heartbeat for heartbeat in living_workers()}
    if ModelState.READY in workers:
        embedder = loading.query_embedder
        waiting = embedder.started and embedder.value is None
        return ModelStatus(ModelState.LOADING if waiting else ModelState.READY)
    if ModelState.LOADING in workers:
        return ModelStatus(ModelState.LOADING)
    if workers:
        return ModelStatus(ModelState.UNAVAILABLE, workers[ModelState.UNAVAILABLE].reason)
    return ModelStatus(ModelState.UNAVAILABLE, _("The background worker is not running."))
