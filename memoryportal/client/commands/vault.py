from __future__ import annotations

import argparse
from pathlib import Path


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="memoryctl vault", description="Keep memory as Markdown in a Git folder."
    )
    commands = parser.add_subparsers(required=True, metavar="sync|check")
    sync = commands.add_parser("sync", help="send the folder's changes, fetch the portal's, commit")
    sync.add_argument("folder", metavar="DIR", type=Path, help="created if it is missing")
    sync.add_argument(
        "--as-person", action="store_true", help="use a person token, after showing the changes"
    )
    sync.add_argument(
        "--personal",
        action=argparse.BooleanOptionalAction,
        help="include your personal notes, or take them out; the choice is remembered",
    )
    sync.add_argument("--yes", action="store_true", help="go ahead without asking")
    sync.set_defaults(command=_sync)
    check = commands.add_parser("check", help="report broken links, full files and piles of notes")
    check.add_argument("folder", metavar="DIR", type=Path)
    check.add_argument("--strict", action="store_true", help="exit with 1 if there is a problem")
    check.set_defaults(command=_check)
    options = parser.parse_args(arguments)
    return int(options.command(options.folder.expanduser().resolve(), options))


def _sync(root: Path, options: argparse.Namespace) -> int:
    from memoryportal.client.vault.login import remote_for
    from memoryportal.client.vault.sync import Sync

    remote = remote_for(root, as_person=options.as_person)
    return 1 if Sync(root, remote, personal=options.personal, yes=options.yes).run() else 0


def _check(root: Path, options: argparse.Namespace) -> int:
    from memoryportal.client.findings import report
    from memoryportal.client.vault.check import findings

    status = report(findings(root))
    return status if options.strict else 0
