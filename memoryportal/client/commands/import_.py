from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

from memoryportal.client import logins
from memoryportal.client.errors import Problem, Unreachable
from memoryportal.client.imports import batches, preview, sources
from memoryportal.client.portal import Portal
from memoryportal.client.repository import Repository
from memoryportal.client.sessions.copy import warm_up
from memoryportal.client.terminal import confirm, say


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    found = sources.find(options.path, everything=options.all, encoding=options.encoding)
    if not found.texts:
        causes = "".join(f"\n  {file}: {reason}" for file, reason in found.skipped.items())
        raise Problem(f"{options.path} holds no Markdown that can be read.{causes}")
    link = Repository.around(Path.cwd()).link()
    portal = logins.portal_for(link, typed=True)
    if len(found.texts) > 1:
        print(f"Reading {len(found.texts)} files.", file=sys.stderr)
    plan = batches.preview(
        portal, found.texts, scope=options.scope, project=options.project, pinned=options.pin
    )
    plan["skipped"] += [
        {"file": file, "line": None, "reason": reason} for file, reason in found.skipped.items()
    ]
    if found.left_out:
        plan["notices"].append(
            f"Other Markdown files here: {found.left_out}. --all reads them too."
        )
    if not (options.scope or options.project) and {n["scope"] for n in plan["new"]} == {"personal"}:
        plan["notices"].append("To give notes to the team, add --project or --scope workspace.")
    preview.show(plan)

    # An import that was interrupted after its last note may still owe links.
    has_work = plan["new"] or plan["to_pin"] or any(note["links"] for note in plan["known"])
    if not (has_work or plan.get("to_place")) or options.dry_run:
        say("Nothing was stored.")
        return 0
    if not (options.yes or confirm("Import them?")):
        say("Nothing was stored. --yes imports without asking.")
        return 1
    status = _store(portal, plan)
    if link and link.url == portal.url:
        warm_up(portal, link.project)
    return status


def _store(portal: Portal, plan: batches.Json) -> int:
    outcomes: Counter[str] = Counter()
    try:
        for note, receipt in batches.store(portal, plan):
            outcomes[receipt["outcome"]] += 1
            if receipt["message"]:
                say(f"  {preview.place(note)}: {receipt['message']}")
    except Unreachable as problem:
        raise Problem(f"{problem} Importing again goes on where this stopped.") from None
    finally:
        others = (f", {name} {outcomes[name]}" for name in ("pinned", "refused") if outcomes[name])
        say(f"Imported {outcomes['created']}{''.join(others)}.")
    return 1 if outcomes["refused"] else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="memoryctl import",
        description="Turn instruction files, a memory folder or a vault into notes.",
    )
    add = parser.add_argument
    add("path", type=Path, help="a file, a repository, a memory folder or a vault")
    add("--yes", action="store_true", help="import without asking")
    add("--dry-run", action="store_true", help="show the preview and stop")
    add("--project", help="give the notes to everyone in this project")
    add("--scope", choices=("personal", "project", "workspace"), help="default: personal")
    add("--pin", action="store_true", help="pin the notes; needs a person token")
    add("--all", action="store_true", help="in a repository, read every Markdown file")
    add("--encoding", help="of files that are not Unicode, such as windows-1254")
    return parser
