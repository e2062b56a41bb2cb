"""Makes the first start and every upgrade the same step, for any command."""

import fcntl
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.backups import counters, schema
from memoryportal.backups.files import copies_folder, whole_or_absent
from memoryportal.core.errors import Invalid

logger = logging.getLogger(__name__)

# Any number will do, as long as every release uses the same.
ADVISORY_LOCK = 0x6D656D6F


def migrate_if_needed() -> None:
    with upgrading() as needed:
        if needed:
            schema.migrate_forward()


@contextmanager
def upgrading() -> Iterator[bool]:
    """The precautions around migrating. Says whether any migration is waiting."""
    with _one_at_a_time():
        refuse_newer_database()
        applied = schema.applied()
        needed = not applied >= schema.shipped()
        if needed and applied and connection.vendor == "sqlite":
            _copy_sqlite(len(applied))
        with counters.preserved():
            yield needed


def refuse_newer_database() -> None:
    if unknown := schema.unknown(schema.applied()):
        raise Invalid(
            _(
                "This database is from a newer release: it has the migration %(name)s. Install"
                " that release, or restore an earlier backup into an empty database."
            )
            % {"name": ".".join(min(unknown))}
        )


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def _copy_sqlite(migrations_applied: int) -> None:
    # A failing upgrade that is retried neither piles up copies nor overwrites the first one.
    name = f"before-upgrade-{timezone.now():%Y-%m-%d}-{migrations_applied}.sqlite3"
    try:
        path = copies_folder() / name
        with whole_or_absent(path) as draft, closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
    except (OSError, sqlite3.Error) as error:
        raise Invalid(
            _("The database was not upgraded, since it could not be copied first: %(reason)s")
            % {"reason": error}
        ) from error
    logger.info("Upgrading the database. A copy of it as it was is in %s.", path)
