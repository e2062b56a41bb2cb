from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from memoryportal.backups import schema
from memoryportal.backups.archive import looks_like_backup
from memoryportal.backups.backup import back_up
from memoryportal.management.base import PortalCommand
from memoryportal.server.database import refuse_newer_database
from notes.models import Note


class Command(PortalCommand):
    help = "Write all the portal's data to one file. The portal can keep running."
    # An earlier release may still be serving this database.
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="an earlier backup of this name is replaced")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        refuse_newer_database()
        if not schema.applied():
            raise CommandError(
                "There is no portal to back up. Check DATABASE_URL and MEMORYPORTAL_DATA_DIR"
                f" (now {settings.DATA_DIR})."
            )
        try:
            if file.exists() and not _may_replace(file):
                raise CommandError(f"{file} exists and is no backup. Name another file.")
            manifest = back_up(file.resolve())
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        notes = manifest.tables[Note._meta.db_table].rows
        self.stdout.write(f"Wrote {file}. Notes in it, personal ones included: {notes}.")


def _may_replace(file: Path) -> bool:
    return file.is_file() and (file.stat().st_size == 0 or looks_like_backup(file))
