from typing import Any

from django.core.management.base import CommandError
from django.utils.crypto import get_random_string

from memoryportal import demo
from memoryportal.management.base import PortalCommand
from memoryportal.workspaces.models import User, Workspace


class Command(PortalCommand):
    help = "Fill a sample workspace of made-up notes, and print how to sign in to it."

    def handle(self, *args: Any, **options: Any) -> None:
        if Workspace.objects.filter(slug=demo.SLUG).exists():
            self.stdout.write(
                f"The workspace {demo.SLUG!r} exists already, so nothing was changed.\n"
                f"For a new password: memoryportal changepassword {demo.ADMIN}"
            )
            return
        if User.objects.filter(username__in=[demo.ADMIN, demo.MEMBER]).exists():
            raise CommandError(f"The user names {demo.ADMIN} and {demo.MEMBER} must be free.")
        password = get_random_string(16)
        workspace = demo.fill(password)
        self.stdout.write(
            f"The workspace {demo.SLUG!r} holds {workspace.notes.count()} made-up notes.\n"
            f"Sign in as {demo.ADMIN} (an admin) or {demo.MEMBER}.\n"
            f"Password: {password}\n"
            f"Or join it yourself: memoryportal adduser NAME --workspace {demo.SLUG} --admin"
        )
