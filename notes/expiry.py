"""A scheduled task: archives the notes whose end has come. Recall leaves them out before that."""

from django.utils import timezone

from memoryportal.workspaces.locking import changing
from memoryportal.workspaces.models import Workspace
from notes import lifecycle
from notes.models import Note


def archive_ended_notes() -> None:
    ended = Note.objects.filter(expires_at__lte=timezone.now()).exclude(status__in=Note.RETIRED)
    for workspace in Workspace.objects.filter(pk__in=ended.values("workspace")):
        with changing(workspace):
            # Read one by one, since archiving one note can change another.
            while note := ended.in_detail().filter(workspace=workspace).first():
                lifecycle.expire(note)
