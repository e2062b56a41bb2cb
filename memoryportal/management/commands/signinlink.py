from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from memoryportal.management.base import PortalCommand
from memoryportal.workspaces.models import User
from memoryportal.workspaces.sign_in_links import link_for


class Command(PortalCommand):
    help = "Print a link that signs a person in once, within an hour, without a password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        if not (user := User.objects.filter(username=name, is_active=True).first()):
            raise CommandError(f"There is no active user {name!r}.")
        self.stdout.write(link_for(user))
