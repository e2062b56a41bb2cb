from typing import Any

from django.core.management.base import CommandError
from django.core.management.commands import migrate

from memoryportal.core.errors import Refusal
from memoryportal.server.database import upgrading


class Command(migrate.Command):
    """Django's own, with the precautions that the portal's commands take."""

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with upgrading():
                super().handle(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
