"""The state of the whole portal. It is read from the database, so every node says the same."""

from collections.abc import Iterator

from django.db import Error
from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from conflicts.models import Conflict
from memoryportal.background import health, jobs
from memoryportal.background.models import Job, ModelState
from memoryportal.core import outages
from memoryportal.metrics.requests import SECONDS
from memoryportal.webhooks.models import Delivery


class State(Collector):
    def collect(self) -> Iterator[Gauge]:
        try:
            gauges = list(_gauges())
        except Error as error:
            outages.recognise(error)
            gauges = []
        yield Gauge("memoryportal_database_up", "Whether the database answers.", bool(gauges))
        yield from gauges


def _gauges() -> Iterator[Gauge]:
    due = jobs.due(model_ready=True).values_list("in_bulk").annotate(Count("pk"), Min("due_at"))
    by_lane, now = {in_bulk: rest for in_bulk, *rest in due}, timezone.now()
    depth = Gauge("memoryportal_queue_depth", "Jobs that are due.", labels=["lane"])
    age = Gauge("memoryportal_queue_age_seconds", "The oldest due job's wait.", labels=["lane"])
    for lane, in_bulk in (("live", False), ("bulk", True)):
        count, oldest = by_lane.get(in_bulk, (0, now))
        depth.add_metric([lane], count)
        age.add_metric([lane], (now - oldest).total_seconds())
    yield from (depth, age)

    model = Gauge("memoryportal_model_state", "1 for the local model's state.", labels=["state"])
    present = health.model_status().state
    for state in ModelState.values:
        model.add_metric([state], state == present)
    yield model

    shared = Conflict.objects.open().filter(new_note__scope__owner=None)
    shared = shared.exclude(new_note__scope__project__restricted=True)
    counted = {
        "workers": ("Workers that show signs of life.", health.living_workers()),
        "failed_jobs": ("Jobs whose last try failed.", Job.objects.exclude(failure="")),
        "failed_webhooks": ("Deliveries given up on.", Delivery.objects.filter(given_up=True)),
        "open_conflicts": ("Open conflicts that every member can see.", shared),
    }
    for name, (meaning, rows) in counted.items():
        yield Gauge(f"memoryportal_{name}", meaning, rows.count())


REGISTRY = CollectorRegistry()
REGISTRY.register(SECONDS)
REGISTRY.register(State())
