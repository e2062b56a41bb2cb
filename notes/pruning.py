"""A scheduled task: deletes old rows on which no count and no rule depends any more."""

from datetime import datetime, timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import CASCADE, Exists, ForeignObjectRel, OuterRef, Q, QuerySet
from django.utils import timezone

from memoryportal.workspaces.locking import locked
from memoryportal.workspaces.models import Notification, Workspace
from notes.models import Run, RunEntry

KEPT_FOR = timedelta(days=90)
# Writers wait for one batch, and other tasks for one turn. The next turn takes what is left.
BATCH = 500
BATCHES_A_TURN = 20


def prune() -> None:
    cutoff = timezone.now() - KEPT_FOR
    for workspace in Workspace.objects.all():
        finished = _finished_runs(cutoff).filter(member__workspace=workspace)
        for _ in range(BATCHES_A_TURN):
            if not (batch := list(finished.values_list("pk", flat=True)[:BATCH])):
                break
            with locked(workspace):
                finished.filter(pk__in=batch).only("pk").delete()
    Notification.objects.filter(read_at__lt=cutoff).delete()
    SessionStore.clear_expired()


def _finished_runs(cutoff: datetime) -> QuerySet[Run]:
    """Counts and staleness live on notes and scopes once a run has been rolled up."""
    in_use = RunEntry.objects.filter(Q(counted=False) | Q(at__gte=cutoff), run=OuterRef("pk"))
    runs = Run.objects.filter(~Exists(in_use), counted=True, started_at__lt=cutoff)
    # What would outlive the run still needs it: a source's run decides about confirmation.
    for relation in Run._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.on_delete is not CASCADE:
            citing = relation.field.model._base_manager.filter(
                **{relation.field.name: OuterRef("pk")}
            )
            runs = runs.filter(~Exists(citing))
    return runs
