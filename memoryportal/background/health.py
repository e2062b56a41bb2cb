import socket
from dataclasses import dataclass
from datetime import timedelta
from secrets import token_hex

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.background import local_models
from memoryportal.background.models import Heartbeat, ModelState


@dataclass(frozen=True)
class ModelStatus:
    state: str
    reason: str = ""


def new_worker_name() -> str:
    """Random, since containers can share both their host name and their process ids."""
    return f"{socket.gethostname()[:80]}:{token_hex(6)}"


def beat(worker: str, state: str, reason: str = "") -> None:
    Heartbeat.objects.update_or_create(
        worker=worker, defaults={"at": timezone.now(), "model_state": state, "reason": reason}
    )


def forget(worker: str) -> None:
    Heartbeat.objects.filter(worker=worker).delete()


def forget_silent() -> None:
    """A node that lost power leaves its row behind."""
    Heartbeat.objects.exclude(pk__in=living_workers()).delete()


def living_workers() -> QuerySet[Heartbeat]:
    silence = timedelta(seconds=settings.WORKER_TIMEOUT)
    return Heartbeat.objects.filter(at__gt=timezone.now() - silence)


def model_status() -> ModelStatus:
    workers = {heartbeat.model_state: heartbeat for heartbeat in living_workers()}
    if ModelState.READY in workers:
        return _search_status()
    if ModelState.LOADING in workers:
        return ModelStatus(ModelState.LOADING)
    if workers:
        return ModelStatus(ModelState.UNAVAILABLE, workers[ModelState.UNAVAILABLE].reason)
    return ModelStatus(ModelState.UNAVAILABLE, _("The background worker is not running."))


def _search_status() -> ModelStatus:
    """That of this process's own small model, which a node without a worker can lack."""
    embedder = local_models.query_embedder
    if not embedder.started or embedder.value is not None:
        return ModelStatus(ModelState.READY)
    if embedder.quiet or not embedder.reason:
        return ModelStatus(ModelState.LOADING)
    reason = _("Checks go on, but this web node searches by words alone: %(reason)s")
    return ModelStatus(ModelState.UNAVAILABLE, reason % {"reason": embedder.reason})
