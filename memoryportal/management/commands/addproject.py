from argparse import ArgumentParser
from typing import Any

from django.core.validators import slug_re

from memoryportal.core.text import slug_of
from memoryportal.management.base import WorkspaceCommand
from memoryportal.projects.actions import create_project


class Command(WorkspaceCommand):
    help = "Add a project to a workspace."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("slug", metavar="NAME", help="Agents know it by a slug made from this.")

    def handle(self, *args: Any, slug: str, workspace: str, **options: Any) -> None:
        place, name = self.get_workspace(workspace), slug
        slug = name.lower() if slug_re.match(name) else slug_of(name)
        if not any(project.goes_by(slug) for project in place.projects.all()):
            create_project(place, slug, name=name)
        self.stdout.write(f"{workspace} has the project {slug}.")
