from argparse import ArgumentParser
from typing import Any

from memoryportal.management.base import WorkspaceCommand
from memoryportal.workspaces.actions import configure
from memoryportal.workspaces.models import Workspace

SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


class Command(WorkspaceCommand):
    help = "Change a workspace's settings, then show them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("changes", nargs="*", metavar="NAME=VALUE")

    def handle(self, *args: Any, workspace: str, changes: list[str], **options: Any) -> None:
        place = self.get_workspace(workspace)
        pairs = (change.partition("=") for change in changes)
        if values := {name: SWITCHES.get(value.lower(), value) for name, _, value in pairs}:
            configure(place, values)
        for name in Workspace.SETTINGS:
            self.stdout.write(f"{name}={getattr(place, name)}")
