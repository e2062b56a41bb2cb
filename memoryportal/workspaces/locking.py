from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.db import transaction

from memoryportal.workspaces.models import Workspace


@contextmanager
def changing(workspace: Workspace) -> Iterator[None]:
    """One transaction in which nobody else changes this workspace's memory.

    The update both locks the row and outdates every process's caches. Call no model inside, and
    read nothing through a cache of notes: it would keep what may yet be rolled back.
    """
    revision = uuid4()
    with transaction.atomic():
        Workspace.objects.filter(pk=workspace.pk).update(revision=revision)
        yield
    workspace.revision = revision
