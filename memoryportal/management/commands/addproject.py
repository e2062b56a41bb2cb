from argparse import ArgumentParser
from typing import Any

from memoryportal.management.base import WorkspaceCommand
from memoryportal.workspaces.actions import create_project


class Command(WorkspaceCommand):
    help = "Add a project to a workspace."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("slug", type=str.lower)

    def handle(self, *args: Any, slug: str, workspace: str, **options: Any) -> None:
        place = self.get_workspace(workspace)
        if not place.projects.filter(slug=slug).exists():
            create_project(place, slug)
        self.stdout.write(f"{workspace} has the project {slug}.")
