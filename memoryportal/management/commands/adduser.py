import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.db import transaction

from memoryportal.management.base import WorkspaceCommand
from memoryportal.workspaces import actions
from memoryportal.workspaces.models import User, Workspace


class Command(WorkspaceCommand):
    help = "Add a person to a workspace, creating the person and the workspace if they are new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name")
        parser.add_argument("--admin", action="store_true")
        parser.add_argument("--email", default="", help="for notifications and single sign-on")
        parser.add_argument("--password-stdin", action="store_true")

    def handle(self, *args: Any, name: str, workspace: str, **options: Any) -> None:
        user = User.objects.filter(username=name).first()
        password = self._read_password(from_stdin=options["password_stdin"], ask=user is None)
        with transaction.atomic():
            user = user or actions.create_user(name)
            if options["email"]:
                actions.set_email(user, options["email"], vouched_for=True)
            if password:
                self._set_password(user, password)
            place = Workspace.objects.filter(slug=workspace).first()
            place = place or actions.create_workspace(workspace)
            member = actions.add_member(place, user, admin=options["admin"])
        self.stdout.write(f"{name} is in {workspace} as {member.role}.")
        if not (user.has_usable_password() or settings.OIDC_ISSUER):
            self.stdout.write(
                f"To sign in they need a password: memoryportal changepassword {name}"
            )

    def _read_password(self, *, from_stdin: bool, ask: bool) -> str:
        if from_stdin:
            if password := sys.stdin.readline().rstrip("\r\n"):
                return password
            raise CommandError("--password-stdin was given, but standard input held no password.")
        if not (ask and sys.stdin.isatty()):
            return ""
        if (password := getpass("Password: ")) != getpass("Password again: "):
            raise CommandError("The two passwords differ.")
        return password

    def _set_password(self, user: User, password: str) -> None:
        try:
            validate_password(password, user)
        except ValidationError as weakness:
            self.stderr.write("Warning: " + " ".join(weakness.messages))
        user.set_password(password)
        user.save()
