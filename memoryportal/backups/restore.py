"""Checks a backup, brings it up to this release on the side, and only then replaces the data."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction
from django.db.utils import ConnectionHandler

from memoryportal.backups import counters, schema
from memoryportal.backups.archive import Backup, TooNew, open_backup
from memoryportal.backups.backup import back_up
from memoryportal.backups.rows import replace_rows
from memoryportal.environment import SQLITE
from memoryportal.workspaces.models import Workspace

LOCK_ATTEMPTS = 50


@contextmanager
def brought_up_to_date(backup: Backup) -> Iterator[Backup]:
    """The same data as this release would have written it. The portal's database is not used."""
    steps = set(backup.manifest.migrations)
    if schema.unknown(steps):
        raise TooNew(backup.manifest.release)
    if steps >= schema.shipped():
        yield backup
        return
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix="restoring-") as folder:
        upgraded = Path(folder) / "upgraded.zip"
        with scratch_database(Path(folder) / "scratch.sqlite3"):
            schema.build(steps)
            replace_rows(backup)
            with counters.preserved():
                schema.migrate_forward()
            back_up(upgraded)
        with open_backup(upgraded) as current:
            yield current


@transaction.atomic
def restore(backup: Backup) -> None:
    """Readers see the old data until the new is complete. Writers wait."""
    if connection.vendor == "postgresql":
        _lock_tables()
    replace_rows(backup)
    Session.objects.all().delete()
    for workspace in Workspace.objects.only("pk"):
        workspace.revision, workspace.access_revision, workspace.epoch = uuid4(), uuid4(), uuid4()
        workspace.save(update_fields=["revision", "access_revision", "epoch"])


@contextmanager
def scratch_database(path: Path) -> Iterator[None]:
    """Stands in as the default, so that no data migration can reach the real one by mistake."""
    real = connections[DEFAULT_DB_ALIAS]
    options = {"init_command": "PRAGMA synchronous=OFF"}
    config = {DEFAULT_DB_ALIAS: {"ENGINE": SQLITE, "NAME": str(path), "OPTIONS": options}}
    connections[DEFAULT_DB_ALIAS] = ConnectionHandler(config)[DEFAULT_DB_ALIAS]
    ContentType.objects.clear_cache()
    try:
        yield
    finally:
        connection.close()
        connections[DEFAULT_DB_ALIAS] = real
        ContentType.objects.clear_cache()


def _lock_tables() -> None:
    """Gives way sooner than PostgreSQL looks for deadlocks, so that no writer is aborted."""
    # Most writers take a workspace's row first, and so queue up behind this.
    tables = dict.fromkeys([Workspace._meta.db_table, *schema.backed_up(apps)])
    names = ", ".join(map(connection.ops.quote_name, tables))
    for attempts_left in reversed(range(LOCK_ATTEMPTS)):
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = '400ms'")
                cursor.execute(f"LOCK {names} IN EXCLUSIVE MODE")
                cursor.execute("SET LOCAL lock_timeout = DEFAULT")
        except OperationalError:
            if not attempts_left:
                raise
        else:
            return
