import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from memoryportal.backups.archive import open_backup
from memoryportal.backups.backup import back_up
from memoryportal.backups.files import copies_folder
from memoryportal.backups.restore import brought_up_to_date, restore
from memoryportal.core.errors import Refusal
from memoryportal.management.base import PortalCommand
from memoryportal.server.database import migrate_if_needed
from memoryportal.workspaces.models import User, Workspace
from notes.models import Note


class Command(PortalCommand):
    help = "Replace all the portal's data with a backup's, from either kind of database."
    # Not until the backup has proved sound.
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--yes", action="store_true", help="replace data without asking")

    def handle(self, *args: Any, file: Path, yes: bool, **options: Any) -> None:
        try:
            with open_backup(file) as original, brought_up_to_date(original) as backup:
                made = f"{original.manifest.made_at:%Y-%m-%d %H:%M} UTC"
                migrate_if_needed()
                if User.objects.exists() or Workspace.objects.exists():
                    if not yes:
                        self._ask(made)
                    self._keep_present_data()
                restore(backup)
        except Refusal as refusal:
            raise CommandError(f"{refusal.message} Nothing was replaced.") from refusal
        except OSError as error:
            raise CommandError(f"{error}. Nothing was replaced.") from error
        self.stdout.write(f"Restored the backup of {made} ({_contents()}).")

    def _ask(self, made: str) -> None:
        present = f"This portal holds data ({_contents()})."
        if not sys.stdin.isatty():
            raise CommandError(f"{present} Add --yes to replace it.")
        self.stdout.write(f"{present} Replace it with the backup of {made}? [y/N] ", ending="")
        self.stdout.flush()
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise CommandError("Nothing was replaced.")

    def _keep_present_data(self) -> None:
        path = copies_folder() / f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S-%f}.zip"
        back_up(path)
        self.stdout.write(f"The present data is kept in {path}.")


def _contents() -> str:
    counts = {"workspaces": Workspace, "people": User, "notes": Note}
    return ", ".join(f"{name}: {model._default_manager.count()}" for name, model in counts.items())
