from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from memoryportal.judge import sources


class Command(BaseCommand):
    help = "Download and check the two models now, or for a server that has no internet."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder",
            type=Path,
            nargs="?",
            help="one to name in MEMORYPORTAL_MODELS_DIR (default: this machine's cache)",
        )

    def handle(self, *args: Any, folder: Path | None, **options: Any) -> None:
        for source in (sources.EMBEDDING_MODEL, sources.INFERENCE_MODEL):
            try:
                self.stdout.write(f"{source.name} is in {sources.provide(source, folder)}")
            except sources.ModelUnavailable as error:
                raise CommandError(str(error)) from error
