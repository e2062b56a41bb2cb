from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from memoryportal.core.errors import Refusal
from memoryportal.server.database import migrate_if_needed
from memoryportal.workspaces.models import Member, Workspace


class PortalCommand(BaseCommand):
    """Works on a fresh data folder, and reports a refusal without a traceback."""

    requires_system_checks = []
    migrates_first = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.migrates_first:
                migrate_if_needed()
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        except DatabaseError as error:
            raise CommandError(f"The database cannot be used: {error}") from error


class WorkspaceCommand(PortalCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--workspace", required=True, metavar="SLUG", type=str.lower)

    def get_workspace(self, slug: str) -> Workspace:
        if workspace := Workspace.objects.filter(slug=slug).first():
            return workspace
        known = ", ".join(Workspace.objects.values_list("slug", flat=True)) or "none yet"
        raise CommandError(f"There is no workspace {slug!r}. There are: {known}.")

    def get_member(self, slug: str, username: str) -> Member:
        members = Member.objects.current().filter(workspace=self.get_workspace(slug))
        if member := members.filter(user__username=username).first():
            return member
        raise CommandError(f"{username!r} is no member of {slug!r}. Add them with adduser.")
