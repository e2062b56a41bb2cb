from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from memoryportal.management.base import WorkspaceCommand
from memoryportal.projects.actions import set_members


class Command(WorkspaceCommand):
    help = "Say who sees a project. For one whose last admin has left, which no screen reaches."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("slug", type=str.lower)
        who = parser.add_mutually_exclusive_group(required=True)
        who.add_argument("--to", nargs="+", metavar="NAME", help="The members who see it.")
        who.add_argument("--everyone", action="store_true", help="Lift the restriction.")

    def handle(
        self, *args: Any, slug: str, workspace: str, to: list[str] | None, **options: Any
    ) -> None:
        if not (project := self.get_workspace(workspace).projects.filter(slug=slug).first()):
            raise CommandError(f"{workspace} has no project {slug!r}.")
        set_members(project, [self.get_member(workspace, name) for name in to] if to else None)
        self.stdout.write(f"{slug} is seen by {', '.join(to or ['every member'])}.")
