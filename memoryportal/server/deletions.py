"""Empties this process's caches after a permanent deletion on any node.

An outdated entry is never served, but it would keep the text in memory until its next use.
"""

import time
from typing import NoReturn

from django.db import close_old_connections

from memoryportal.core import outages
from memoryportal.core.cache import RevisionCache
from notes.models import DeletedNote

POLL_SECONDS = 5


def follow() -> NoReturn:
    known = 0
    while True:
        time.sleep(POLL_SECONDS)
        close_old_connections()
        with outages.skipped_during():
            known = catch_up(known)


def catch_up(known: int) -> int:
    """Take and return the number of deletions that the caches have been emptied for."""
    if (count := DeletedNote.objects.count()) != known:
        RevisionCache.clear_all()
    return count
