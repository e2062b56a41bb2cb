from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

from memoryportal.client import logins
from memoryportal.client.errors import Problem, Unreachable
from memoryportal.client.git import Git, address_of
from memoryportal.client.imports import batches, preview, sources
from memoryportal.client.repository import Repository
from memoryportal.client.sessions.copy import warm_up
from memoryportal.client.terminal import say
from memoryportal.formats.remotes import without_credentials

WORDS = {
    "added": "added",
    "edited": "edited",
    "moved": "moved",
    "adopted": "followed from now on",
    "restored": "restored",
    "both_kept": "changed on both sides, so both are kept",
    "archived": "archived",
    "let_go": "gone from the file, but pinned or edited in the portal, so it stays",
}
MOST_LISTED = 50
KINDS = ("heads", "remotes/origin")


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    repository = Repository.around(Path.cwd())
    link, git = repository.link(), Git(repository.root)
    if not (link or options.project or options.scope):
        raise Problem("This repository is not set up. Run install, or pass --project or --scope.")
    portal = logins.portal_for(link, typed=True)
    if not (options.check or options.any_branch):
        _require_default_branch(git)
    found = _instruction_files(repository.root, git, options)
    project = None if options.scope else options.project or (link and link.project)
    reports = batches.follow(
        portal,
        found.texts,
        project=project,
        repository=without_credentials(options.repository) or options.repository or address_of(git),
        beside_others=bool(options.repository),
        pinned=options.pin,
        check=options.check,
    )
    changes: list[batches.Json] = []
    try:
        for report in reports:
            changes += report["changes"]
            if report["remaining"]:
                print(f"{len(changes)} done, {report['remaining']} to go.", file=sys.stderr)
    except Unreachable as problem:
        raise Problem(f"{problem} Following again goes on where this stopped.") from None
    _show(changes, report, found, check=options.check)
    if link and link.url == portal.url and not options.check:
        warm_up(portal, link.project)
    return 1 if report["refused"] or (options.check and changes) else 0


def _instruction_files(root: Path, git: Git, options: argparse.Namespace) -> sources.Found:
    """As they are in the folder, but for those that Git ignores."""
    if git.ask("rev-parse", "--git-dir"):
        names = git.records("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    else:
        names = [file.relative_to(root).as_posix() for file in sources.walk(root)]
    found = sources.find_instructions(root, sorted(set(names)), encoding=options.encoding)
    for name in found.skipped.keys() & names:
        if (root / name).resolve().is_relative_to(root) and (root / name).is_file():
            # Its notes would be taken for deleted.
            raise Problem(f"Nothing was changed. {name}: {found.skipped[name]}")
    if not (found.texts or options.allow_empty):
        raise Problem(
            f"{root} holds no instruction file, so nothing was changed."
            " --allow-empty archives all the notes that followed one."
        )
    return found


def _require_default_branch(git: Git) -> None:
    """Memory is the whole team's, and a branch is one person's proposal."""
    remote = git.ask("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
    names = [remote.partition("/")[2]] if remote else ["main", "master"]
    tips = {
        name: {git.ask("rev-parse", "--quiet", "--verify", f"refs/{kind}/{name}") for kind in KINDS}
        - {""}
        for name in names
    }
    if not (known := [name for name in names if tips[name]]):
        return
    branch = git.branch()
    if not (branch in known if branch else any(git.head() in tips[name] for name in known)):
        raise Problem(
            f"Memory follows {known[0]}, and this is {branch or 'another commit'}."
            " --check compares any branch, and --any-branch follows this one."
        )


def _show(
    changes: list[batches.Json], report: batches.Json, found: sources.Found, *, check: bool
) -> None:
    for change in changes[:MOST_LISTED]:
        note = f" (note {change['note']})" if change["note"] else ""
        say(f"  {preview.place(change)}: {WORDS.get(change['action'], change['action'])}{note}")
    if len(changes) > MOST_LISTED:
        say(f"  and {len(changes) - MOST_LISTED} more")
    unread = [{"file": file, "line": None, "reason": why} for file, why in found.skipped.items()]
    for title, parts in (("Skipped", report["skipped"] + unread), ("Refused", report["refused"])):
        if parts:
            say(title)
        for part in parts:
            say(f"  {preview.place(part)}: {part['reason']}")
    counts = Counter(change["action"].replace("_", " ") for change in changes)
    summary = ", ".join(f"{count} {action}" for action, count in counts.items())
    if not changes and not report["refused"]:
        say(f"Memory is in line with {len(found.texts)} files: {report['unchanged']} notes.")
    elif check:
        say(f"Memory is not in line with the files. memoryctl follow would give: {summary}.")
    else:
        say(f"{summary.capitalize() or 'Nothing changed'}, {len(report['refused'])} refused.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="memoryctl follow",
        description="Bring memory in line with this repository's instruction files.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--check", action="store_true", help="change nothing; exit 1 if memory is not in line")
    audience = parser.add_mutually_exclusive_group()
    audience.add_argument("--project", metavar="SLUG", help="default: the one chosen at install")
    audience.add_argument("--scope", choices=["workspace"], help="give the notes to every project")
    add("--pin", action="store_true", help="add pins and edit them; needs an admin's person token")
    add("--repository", default="", metavar="ADDRESS", help="default: the remote's address")
    add("--any-branch", action="store_true", help="also if this is not the default branch")
    add("--allow-empty", action="store_true", help="also if no instruction file is left")
    add("--encoding", help="of files that are not Unicode, such as windows-1254")
    add("--yes", action="store_true", help="has no effect: follow asks nothing")
    return parser
