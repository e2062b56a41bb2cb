"""What time does to notes: they expire, and they go stale."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Notification, Scope, Workspace
from memoryportal.workspaces.notifications import managers_of, notify
from notes import lifecycle
from notes.models import Event, Note, Status
from notes.recall.usage import roll_up_runs


def archive_ended_notes() -> None:
    """Recall leaves them out even before this has run."""
    ended = Note.objects.filter(expires_at__lte=timezone.now()).exclude(status__in=Note.RETIRED)
    for workspace in Workspace.objects.filter(pk__in=ended.values("workspace")):
        with changing(workspace):
            # Read one by one, since archiving one note can change another.
            while note := ended.in_detail().filter(workspace=workspace).first():
                lifecycle.expire(note)


def mark_stale_notes() -> None:
    roll_up_runs()
    for workspace in Workspace.objects.all():
        cutoff = timezone.now() - timedelta(days=workspace.stale_after_days)
        # A paused scope marks nothing, and after a pause its notes get their full time again.
        in_steady_use = Q(scope__last_run_at__gte=cutoff) & ~Q(scope__resumed_at__gte=cutoff)
        unused = workspace.notes.in_detail().filter(
            in_steady_use, status=Status.ACTIVE, by_agent=True, pinned=False, fresh_at__lt=cutoff
        )
        # A rule in a file does not lapse because nobody touched its folder for a while.
        unused = unused.exclude(instructs=True)
        if not unused.exists():
            continue
        with changing(workspace):
            for note in unused:
                note.status = Status.STALE
                lifecycle.save(note, Event.STALE, actor=None)
            _tell_of_stale_notes({note.scope for note in unused})


def _tell_of_stale_notes(scopes: set[Scope]) -> None:
    unread = Notification.objects.filter(kind=Notification.Kind.STALE, read_at=None)
    for scope in scopes:
        untold = managers_of(scope).exclude(pk__in=unread.values("member"))
        notify(list(untold), Notification.Kind.STALE)
