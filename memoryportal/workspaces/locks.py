import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.db import connection, transaction

from memoryportal.workspaces.models import Workspace

# SQLite has no queue for its one lock: a writer that waits asks again every 0.1 seconds.
STRETCH_SECONDS, PAUSE_SECONDS = 0.5, 0.12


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


def give_way() -> None:
    """Between the transactions of a long job, so that other writers get their turn."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    # By the clock, so that long jobs in any process pause at the same moment.
    into_pause = time.time() % (STRETCH_SECONDS + PAUSE_SECONDS) - STRETCH_SECONDS
    if into_pause > 0:
        time.sleep(PAUSE_SECONDS - into_pause)
