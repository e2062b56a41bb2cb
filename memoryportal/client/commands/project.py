from __future__ import annotations

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

from memoryportal.client import findings
from memoryportal.client.git import Git, address_of
from memoryportal.client.project import checkouts, close, merge_driver, portal_updates, scan
from memoryportal.client.project.documents import NEW_STATE, NEW_WORKLOG, Document, decode
from memoryportal.client.project.names import KNOWN_ONLY, STATE, WORKLOG
from memoryportal.client.repository import Repository
from memoryportal.client.terminal import say

SECTIONS = {"milestone": "Milestones", "open": "Open gates", "blocker": "Blockers", "next": "Next"}


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="memoryctl project", description="Keep a project's state in its repository."
    )
    actions = {"init": _init, "close": _close, "scan": _scan}
    parser.add_argument("action", choices=list(actions), help="each has its own --help")
    return actions[parser.parse_args(arguments[:1]).action](arguments[1:])


def _parser(action: str, description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"memoryctl project {action}", description=description, allow_abbrev=False
    )


def _init(arguments: list[str]) -> int:
    parser = _parser("init", f"Create {STATE} and {WORKLOG}, and fill in the project's card.")
    parser.add_argument("--purpose", default="", metavar="TEXT", help="why the project exists")
    parser.add_argument("--project", metavar="SLUG", help="default: the one chosen at install")
    options = parser.parse_args(arguments)
    repository, project = checkouts.here(options.project)
    git = Git(repository.root)
    state = Document(repository.root, STATE, if_missing=NEW_STATE)
    worklog = Document(repository.root, WORKLOG, if_missing=NEW_WORKLOG)
    state.set_fields({"project_id": project, "branch": git.branch()})
    for document in (state, worklog):
        if document.original is None:
            document.save()
        say(f"{'Created' if document.original is None else 'Kept'} {document.name}.")
    merge_driver.define_driver(git)
    _remember(repository)
    address = address_of(git)
    say(
        portal_updates.fill_card(
            repository.link(), project, address=address, purpose=options.purpose
        )
    )
    if state.original is None:
        say('Write where the project stands, then commit it: memoryctl project close -m "…"')
    return 0


def _close(arguments: list[str]) -> int:
    # Cut off by hand, since argparse loses track of "--" when files and options are mixed.
    cut = arguments.index("--") if "--" in arguments else len(arguments)
    options = _close_parser().parse_intermixed_args(arguments[:cut])
    repository, project = checkouts.here()
    if os.environ.get(KNOWN_ONLY):
        checkouts.require_known(repository)
    given = {title: getattr(options, name) for name, title in SECTIONS.items()}
    job = close.Job(
        summary=options.summary,
        files=[*options.files, *arguments[cut + 1 :]],
        kind=options.kind,
        sections={title: items for title, items in given.items() if items},
        agent=options.agent,
        report=_read_report(options.report),
        status=options.status,
    )
    link = repository.link()
    closed = close.close(repository.root, project, job)
    say(f"Committed {closed.entry.commit[:10]}:")
    for line in (*(f"  {name}" for name in closed.files), *closed.remarks):
        say(line)
    say(portal_updates.log_close(link, project, closed.entry))
    _remember(repository)
    return 0


def _remember(repository: Repository) -> None:
    # The home folder may be read-only in an agent's sandbox, and the work is done.
    with suppress(OSError):
        checkouts.remember(repository)


def _close_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "close",
        "Update the state file and the work log, commit them with the named files and no others,"
        " and leave an entry in memory's log.",
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="the job's files or folders, deleted ones too")
    add("-m", "--summary", required=True, metavar="TEXT", help="what was done, in one line")
    add("--kind", choices=close.KINDS, default=close.KINDS[0], help="of the work log's line")
    for name, title in SECTIONS.items():
        help_text = f"repeatable; replaces the state file's section {title}"
        add(f"--{name}", action="append", metavar="TEXT", help=help_text)
    add("--agent", default="", metavar="NAME", help="who did the work, such as claude-code")
    add("--report", metavar="FILE", help="the report on a run done alone; - for standard input")
    add("--status", choices=close.STATUSES, default="PASS", help="how that run ended")
    return parser


def _read_report(source: str | None) -> str | None:
    if source is None:
        return None
    content = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    return decode(content, "The report")


def _scan(arguments: list[str]) -> int:
    parser = _parser(
        "scan",
        "Look for uncommitted project memory, outdated state files and leftover worktrees in"
        " every card's repository. Changes nothing.",
    )
    parser.add_argument(
        "folders", nargs="*", type=Path, metavar="FOLDER", help="more repositories, or their parent"
    )
    return findings.report(scan.scan(parser.parse_args(arguments).folders))
