"""Scheduled tasks that bound the tables which grow with use."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import CASCADE, Count, Exists, ForeignObjectRel, Min, OuterRef, Q, QuerySet
from django.utils import timezone
from django_q.models import Task

from conflicts.models import Conflict, Keep
from memoryportal.background.models import Job
from memoryportal.core import limits
from memoryportal.learning.models import CardEvent, Conversation, Message, Receipt
from memoryportal.mcp.models import SetUpOffer
from memoryportal.oauth import grants
from memoryportal.projects.models import LogEntry
from memoryportal.webhooks.models import Delivery
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import (
    Allowance,
    Change,
    Invitation,
    Notification,
    Token,
    Workspace,
)
from notes.models import NoteEvent, Resource, Run, RunEntry, Source

KEPT_FOR = timedelta(days=90)
# Writers wait for one batch, and other tasks for one turn. The next turn takes what is left.
BATCH = 500
BATCHES_A_TURN = 20
# A transcript may be resumed or forked long after its messages were first sent.
RECEIPTS_KEPT_FOR = timedelta(days=180)
CONFLICTS_KEPT_FOR = timedelta(days=365)


def prune_tables() -> None:
    now = timezone.now()
    cutoff = now - KEPT_FOR
    Allowance.objects.filter(ends__lt=now.timestamp()).delete()
    Receipt.objects.filter(at__lt=now - RECEIPTS_KEPT_FOR).delete()
    # With messages only if no model has been there to read them.
    Conversation.objects.filter(last_heard_at__lt=cutoff).delete()
    Token.objects.filter(Q(revoked_at__lt=cutoff) | Q(expires_at__lt=cutoff)).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Resource.objects.filter(project=None).delete()
    Task.objects.filter(stopped__lt=cutoff).delete()
    # "Both are right" is remembered for as long as its notes are.
    closed = Conflict.objects.filter(closed_at__lt=now - CONFLICTS_KEPT_FOR)
    closed.exclude(kept=Keep.BOTH).delete()
    _drop_repeated_jobs()
    grants.prune()

    _keep_newest(Source.objects.all(), "note", limits.SOURCES_A_NOTE, and_the_first=True)
    _keep_newest(NoteEvent.objects.all(), "note", limits.EVENTS_A_NOTE, and_the_first=True)
    _keep_newest(Notification.objects.all(), "member", limits.NOTIFICATIONS_A_MEMBER)
    _keep_newest(Conversation.objects.all(), "member", limits.CONVERSATIONS_A_MEMBER)
    _keep_newest(Message.objects.all(), "conversation__member", limits.MESSAGES_A_MEMBER)
    _keep_newest(Receipt.objects.all(), "member", limits.RECEIPTS_A_MEMBER)
    _keep_newest(CardEvent.objects.all(), "card", limits.EVENTS_A_CARD)
    _keep_newest(SetUpOffer.objects.exclude(repository=""), "member", limits.OFFERS_A_MEMBER)
    _keep_newest(LogEntry.objects.all(), "project", limits.ENTRIES_A_LOG)
    _keep_newest(Delivery.objects.all(), "webhook", limits.DELIVERIES_A_WEBHOOK)
    _keep_newest(Change.objects.all(), "workspace", limits.CHANGES_A_WORKSPACE)


def _keep_newest(
    rows: QuerySet[Any], owner: str, most: int, *, and_the_first: bool = False
) -> None:
    counted = rows.order_by().values(owner).annotate(count=Count("pk"), first=Min("pk"))
    for group in counted.filter(count__gt=most):
        own = rows.filter(**{owner: group[owner]})
        if and_the_first:
            own = own.exclude(pk=group["first"])
        oldest_kept = own.order_by("-pk").values_list("pk", flat=True)[most - 1 - and_the_first]
        own.filter(pk__lt=oldest_kept).delete()


def _drop_repeated_jobs() -> None:
    """They pile up while there is no model. One run of a job answers all that wait."""
    waiting = Job.objects.filter(claimed_by="", attempts=0)
    same = {name: OuterRef(name) for name in ("workspace", "task", "subject_id", "priority")}
    earlier = waiting.filter(**same, pk__lt=OuterRef("pk"), due_at__lte=OuterRef("due_at"))
    groups = waiting.values(*same).annotate(count=Count("pk")).filter(count__gt=1)
    waiting.filter(Exists(earlier), subject_id__in=groups.values("subject_id")).delete()


def prune_runs() -> None:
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
