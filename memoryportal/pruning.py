"""A scheduled task: bounds the tables that grow with use. `notes.pruning` sees to runs."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, Min, OuterRef, QuerySet
from django.utils import timezone
from django_q.models import Task

from conflicts.models import Conflict, Keep
from memoryportal.background.models import Job
from memoryportal.core import limits
from memoryportal.learning.models import CardEvent, Conversation, Message, Receipt
from memoryportal.mcp.models import SetUpOffer
from memoryportal.projects.models import LogEntry
from memoryportal.workspaces.models import Invitation, Notification, Token
from notes.models import NoteEvent, Resource, Source
from notes.pruning import KEPT_FOR

# A transcript may be resumed or forked long after its messages were first sent.
RECEIPTS_KEPT_FOR = timedelta(days=180)
CONFLICTS_KEPT_FOR = timedelta(days=365)


def prune() -> None:
    now = timezone.now()
    cutoff = now - KEPT_FOR
    Receipt.objects.filter(at__lt=now - RECEIPTS_KEPT_FOR).delete()
    # With messages only if no model has been there to read them.
    Conversation.objects.filter(last_heard_at__lt=cutoff).delete()
    Token.objects.filter(revoked_at__lt=cutoff).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Resource.objects.filter(project=None).delete()
    Task.objects.filter(stopped__lt=cutoff).delete()
    # "Both are right" is remembered for as long as its notes are.
    closed = Conflict.objects.filter(closed_at__lt=now - CONFLICTS_KEPT_FOR)
    closed.exclude(kept=Keep.BOTH).delete()
    _drop_repeated_jobs()

    _keep_newest(Source.objects.all(), "note", limits.SOURCES_A_NOTE, and_the_first=True)
    _keep_newest(NoteEvent.objects.all(), "note", limits.EVENTS_A_NOTE, and_the_first=True)
    _keep_newest(Notification.objects.all(), "member", limits.NOTIFICATIONS_A_MEMBER)
    _keep_newest(Conversation.objects.all(), "member", limits.CONVERSATIONS_A_MEMBER)
    _keep_newest(Message.objects.all(), "conversation__member", limits.MESSAGES_A_MEMBER)
    _keep_newest(Receipt.objects.all(), "member", limits.RECEIPTS_A_MEMBER)
    _keep_newest(CardEvent.objects.all(), "card", limits.EVENTS_A_CARD)
    _keep_newest(SetUpOffer.objects.exclude(repository=""), "member", limits.OFFERS_A_MEMBER)
    _keep_newest(LogEntry.objects.all(), "project", limits.ENTRIES_A_LOG)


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
