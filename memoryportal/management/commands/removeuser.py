from argparse import ArgumentParser
from typing import Any

from memoryportal.management.base import WorkspaceCommand
from memoryportal.workspaces.actions import remove_member


class Command(WorkspaceCommand):
    help = "Take a person out of a workspace. Their tokens end; their personal notes stay hidden."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, workspace: str, **options: Any) -> None:
        remove_member(self.get_member(workspace, name))
        self.stdout.write(f"{name} is no longer in {workspace}.")
