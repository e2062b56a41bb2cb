from argparse import ArgumentParser
from typing import Any

from memoryportal.management.base import WorkspaceCommand
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Token
from memoryportal.workspaces.tokens import issue_token


class Command(WorkspaceCommand):
    help = "Make a token for a member and print it. It is an agent token unless you say otherwise."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name")
        parser.add_argument("--label", default="")
        parser.add_argument("--expires", type=int, metavar="DAYS", dest="days")
        parser.add_argument("--read-only", action="store_true")
        parser.add_argument("--project", metavar="SLUG", help="the only one that it works in")
        kinds = parser.add_mutually_exclusive_group()
        for kind in (Token.Kind.PERSON, Token.Kind.INTEGRATION):
            kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind)

    def handle(self, *args: Any, name: str, workspace: str, label: str, **options: Any) -> None:
        actor = Actor(self.get_member(workspace, name))
        limits = {name: options[name] for name in ("days", "read_only", "project")}
        kind = options["kind"] or Token.Kind.AGENT
        self.stdout.write(issue_token(actor, kind=kind, label=label, **limits))
