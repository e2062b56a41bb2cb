"""A scheduled task: deletes old rows on which no count and no rule depends any more."""

from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import CASCADE, Count, Exists, ForeignObjectRel, OuterRef, Q, QuerySet
from django.utils import timezone

from memoryportal.core import limits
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
        lately_used = RunEntry.objects.filter(run=OuterRef("pk"), at__gte=cutoff)
        old = Q(~Exists(lately_used), started_at__lt=cutoff) | _beyond_the_limit(workspace)
        finished = _finished_runs().filter(old, member__workspace=workspace)
        for _ in range(BATCHES_A_TURN):
            if not (batch := list(finished.values_list("pk", flat=True)[:BATCH])):
                break
            with locked(workspace):
                finished.filter(pk__in=batch).only("pk").delete()
    Notification.objects.filter(read_at__lt=cutoff).delete()
    SessionStore.clear_expired()


def _beyond_the_limit(workspace: Workspace) -> Q:
    beyond = Q(pk__in=[])
    counts = workspace.members.annotate(count=Count("runs"))
    for member in counts.filter(count__gt=limits.RUNS_A_MEMBER):
        newest_first = member.runs.order_by("-pk").values_list("pk", flat=True)
        beyond |= Q(member=member, pk__lte=newest_first[limits.RUNS_A_MEMBER])
    return beyond


def _finished_runs() -> QuerySet[Run]:
    """Counts and staleness live on notes and scopes once a run has been rolled up."""
    in_use = RunEntry.objects.filter(counted=False, run=OuterRef("pk"))
    runs = Run.objects.filter(~Exists(in_use), counted=True)
    # What would outlive the run still needs it: a source's run decides about confirmation.
    for relation in Run._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.on_delete is not CASCADE:
            citing = relation.field.model._base_manager.filter(
                **{relation.field.name: OuterRef("pk")}
            )
            runs = runs.filter(~Exists(citing))
    return runs
