"""Tells a database that is away or full, which passes, from a fault in our own code."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.utils.translation import gettext as _

from memoryportal.core.errors import Refusal

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5
REMINDER_SECONDS = 60

_NO_ANSWER = "no answer"
# Prefixes of SQLite's error names and of PostgreSQL's SQLSTATE codes.
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100")
_AWAY = (
    *("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_READONLY"),
    "08",  # the connection
    "25006",  # a standby that has not been promoted
    "40",  # a deadlock
    "53",  # memory or connections
    "55P03",  # a lock's timeout
    "57",  # a shutdown, or a statement's timeout
    "58",  # input and output
    _NO_ANSWER,
)

_logged_at: dict[str, float] = {}


class Outage(Refusal):
    code = "unavailable"
    status = 503


class DiskFull(Outage):
    code = "disk_full"


def recognise(error: BaseException | None) -> Outage | None:
    """The outage behind an error, if there is one. The operator is told once a minute."""
    code = _database_code(error)
    if code.startswith(_NO_ROOM):
        _log("The database's disk is full. Nothing is saved until there is room", code)
        message = _(
            "The portal's disk is full, so this was not saved. Memory can still be read."
            " Tell whoever runs the portal, and try again later."
        )
        return DiskFull(message, retry_after=RETRY_SECONDS)
    if code.startswith(_AWAY):
        _log("The database is unavailable", code)
        message = _(
            "The portal's database is unavailable. Carry on without memory, and try again shortly."
        )
        return Outage(message, retry_after=RETRY_SECONDS)
    return None


@contextmanager
def skipped_during(kind: type[Outage] = Outage) -> Iterator[None]:
    """For work that can wait, or bookkeeping that must not stop a read. Not in a transaction."""
    try:
        yield
    except Exception as error:
        if not isinstance(recognise(error), kind):
            raise


def _database_code(error: BaseException | None) -> str:
    """Django wraps the driver's error, and its sessions wrap that again."""
    while error:
        if isinstance(error, sqlite3.Error):
            return getattr(error, "sqlite_errorname", "")
        if isinstance(error, psycopg.Error):
            lost = isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)
            return error.sqlstate or (_NO_ANSWER if lost else "")
        error = error.__cause__ or error.__context__
    return ""


def _log(what: str, code: str) -> None:
    now = time.monotonic()
    if what not in _logged_at or now - _logged_at[what] > REMINDER_SECONDS:
        _logged_at[what] = now
        logger.error("%s (%s).", what, code)
