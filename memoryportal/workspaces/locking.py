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


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """The same lock for work that will probably change no note. `changing` may follow inside."""
    with transaction.atomic():
        Workspace.objects.select_for_update(no_key=True).only("pk").get(pk=workspace.pk)
        yield
