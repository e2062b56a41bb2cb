"""Figures about memory, over the notes that the actor may see and no others."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, OuterRef, Q, Subquery
from django.utils import timezone

from memoryportal.workspaces.actor import Actor
from notes.models import Note, Source, Status
from notes.recall.skeleton import skeleton

IN_USE = timedelta(days=30)


@dataclass(frozen=True)
class Metrics:
    total: int
    archived: int
    active: int
    # Of the active notes.
    from_outside: int
    in_use: int
    skeleton_chars: int

    @property
    def archived_percent(self) -> int:
        return round(100 * self.archived / self.total) if self.total else 0


def measure(actor: Actor) -> Metrics:
    active = Q(status=Status.ACTIVE)
    first_client = Source.objects.filter(note=OuterRef("pk")).order_by("pk").values("client")[:1]
    notes = Note.objects.visible_to(actor)
    counts = notes.aggregate(
        total=Count("pk"),
        archived=Count("pk", filter=Q(status=Status.ARCHIVED)),
        active=Count("pk", filter=active),
        in_use=Count("pk", filter=active & Q(last_run_at__gte=timezone.now() - IN_USE)),
    )
    from_outside = notes.active().alias(client=Subquery(first_client)).filter(client__gt="").count()
    return Metrics(
        **counts, from_outside=from_outside, skeleton_chars=len(skeleton(actor, None).context)
    )
