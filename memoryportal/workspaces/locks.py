import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import uuid4

from django.db import connection, transaction

from memoryportal.workspaces.models import Workspace

# SQLite has no queue for its one lock: a writer that waits asks again every 0.1 seconds.
STRETCH_SECONDS, PAUSE_SECONDS = 0.5, 0.12

# By the clock where that is ahead, so that no number recurs if the database is put back.
_BEGIN_CHANGE = f"""
    UPDATE {Workspace._meta.db_table} SET revision = %(revision)s,
        last_change = CASE WHEN last_change < %(now)s THEN %(now)s ELSE last_change + 1 END
    WHERE id = %(id)s
"""
_changing, _locked = ContextVar("changing", default=False), ContextVar("locked", default=False)


@contextmanager
def changing(workspace: Workspace) -> Iterator[None]:
    """One transaction in which nobody else changes this workspace's memory.

    The update both locks the row and outdates every process's caches. Call no model inside, and
    neither recall nor search: no cache serves a writer, so they would read every note.
    """
    revision, now = uuid4(), time.time_ns() // 1_000
    with _inside(_changing), transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute(
                _BEGIN_CHANGE, {"revision": revision.hex, "now": now, "id": workspace.pk}
            )
        yield
    workspace.revision = revision


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """The same lock for work that will probably change no note. `changing` may follow inside."""
    with _inside(_locked), transaction.atomic():
        Workspace.objects.select_for_update(no_key=True).only("pk").get(pk=workspace.pk)
        yield


def is_changing() -> bool:
    return _changing.get()


def is_held() -> bool:
    return _changing.get() or _locked.get()


def give_way() -> None:
    """Between the transactions of a long job, so that other writers get their turn."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    # By the clock, so that long jobs in any process pause at the same moment.
    into_pause = time.time() % (STRETCH_SECONDS + PAUSE_SECONDS) - STRETCH_SECONDS
    if into_pause > 0:
        time.sleep(PAUSE_SECONDS - into_pause)


@contextmanager
def _inside(block: ContextVar[bool]) -> Iterator[None]:
    token = block.set(True)
    try:
        yield
    finally:
        block.reset(token)
