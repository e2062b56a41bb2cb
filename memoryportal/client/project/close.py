"""Close-out: brings project memory up to date and commits it with the job's files."""

from __future__ import annotations

import itertools
import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

from memoryportal.client.errors import Problem
from memoryportal.client.git import Git
from memoryportal.client.project import commit as project_commit
from memoryportal.client.project import merge_driver
from memoryportal.client.project.commit import changes, name_in, require_nothing_unfinished
from memoryportal.client.project.documents import NEW_STATE, NEW_WORKLOG, Document
from memoryportal.client.project.log import Entry
from memoryportal.client.project.names import ATTRIBUTES, RUNS, STATE, WORKLOG

KINDS = ("milestone", "decision", "direction")
STATUSES = ("PASS", "FAIL", "BLOCKED", "IN_PROGRESS", "ABANDONED", "OPEN_GATE")
MAX_SUMMARY_CHARS = 300
MAX_STATE_LINES = 80


class Job(NamedTuple):
    summary: str
    files: Sequence[str]
    kind: str
    # The state file's sections to replace, by heading.
    sections: dict[str, list[str]]
    agent: str
    # The text of the report on a run that an agent did alone, and how that run ended.
    report: str | None
    status: str


class Closed(NamedTuple):
    entry: Entry
    files: list[str]
    remarks: list[str]


def close(root: Path, project: str, job: Job) -> Closed:
    """Either commits, or leaves the files and the index as they were."""
    job = _checked(job)
    git = Git(Git(root).top())
    require_nothing_unfinished(git)
    named = [name_in(git, path) for path in job.files]
    now, branch, before = datetime.now(timezone.utc), git.branch(), git.head()
    at, day = now.strftime("%Y-%m-%dT%H:%M:%SZ"), now.astimezone().date().isoformat()

    report = None if job.report is None else _report(root, job, day, at)
    report_name = report.name if report else ""
    state = Document(root, STATE, if_missing=NEW_STATE)
    state.set_fields({"project_id": project, "branch": branch, "as_of": at})
    if job.agent:
        state.set_fields({"implementation_agent": job.agent})
    # With the commit before it, the file differs at every close, however soon that follows.
    refs = ", ".join(filter(None, [branch, before and f"after {before[:10]}", report_name]))
    line = f"{day} · {job.kind} · {job.summary} · refs: {refs}"
    for title, items in {**job.sections, merge_driver.LAST_CLOSE: [line]}.items():
        state.set_section(title, items)
    worklog = Document(root, WORKLOG, if_missing=NEW_WORKLOG)

    documents = [state, worklog, *([report] if report else [])]
    try:
        state.save()
        worklog.append(f"- {line}")
        if report:
            report.save()
        own = [name_in(git, document.path) for document in documents]
        if lines := merge_driver.lacking_attributes(root):
            # A link, or a file that is not UTF-8, is left alone.
            with suppress(Problem):
                documents.append(attributes := Document(root, ATTRIBUTES))
                own += _append_attributes(git, attributes, lines)
        committed = project_commit.commit(git, [*named, *own], job.summary)
    finally:
        if (commit := git.head()) == before:
            for document in documents:
                document.restore()
    merge_driver.define_driver(git)
    entry = Entry(job.summary, commit, branch, report_name, at)
    return Closed(entry, sorted(committed), _remarks(git, committed, state))


def _append_attributes(git: Git, attributes: Document, lines: str) -> list[str]:
    """Returns the file's name, unless Git ignores it or someone's uncommitted work is in it."""
    name = name_in(git, attributes.path)
    was_changed = changes(git, [name])
    attributes.append(lines)
    return [] if was_changed else list(changes(git, [name]))


def _checked(job: Job) -> Job:
    summary = _line(job.summary)
    if not 0 < len(summary) <= MAX_SUMMARY_CHARS:
        raise Problem(
            f"The summary has {len(summary)} characters, and must have 1 to {MAX_SUMMARY_CHARS}."
            " Details belong in the state file or the report."
        )
    if job.report is not None and not job.report.strip():
        raise Problem("The report is empty.")
    sections = {
        title: [line for line in map(_line, items) if line] for title, items in job.sections.items()
    }
    return job._replace(summary=summary, sections=sections, agent=_line(job.agent))


def _line(text: str) -> str:
    line = " ".join(unicodedata.normalize("NFC", text).split())
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise Problem("An argument holds a control character, or is not valid UTF-8.")
    return line


def _report(root: Path, job: Job, day: str, at: str) -> Document:
    letters = unicodedata.normalize("NFKD", job.summary.replace("\u0131", "i"))
    words = re.findall("[a-z0-9]+", letters.encode("ascii", "ignore").decode().lower())
    stem = f"{day}_{'-'.join(words[:6])[:50].strip('-') or 'run'}"
    runs = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    git = Git(root)
    run = next(run for run in runs if not _is_taken(git, f"{RUNS}/{run}.md"))
    report = Document(root, f"{RUNS}/{run}.md", if_missing=f"{job.report}".rstrip() + "\n")
    report.set_fields(
        {
            "type": "run-report",
            "status": job.status,
            "run": run,
            "runtime": job.agent,
            "ended": at,
            "base_sha": git.last_change_of(STATE),
            "head_sha": git.head(),
        }
    )
    return report


def _is_taken(git: Git, name: str) -> bool:
    """On another branch too, whose report would conflict with this one in a merge."""
    in_history = git.ask("rev-list", "-1", "--all", "--", name)
    return os.path.lexists(git.folder / name) or bool(in_history)


def _remarks(git: Git, committed: dict[str, str], state: Document) -> list[str]:
    remarks = [
        f"{name} was partly staged, and is committed whole."
        for name, letters in committed.items()
        if letters == "MM"
    ]
    if left := sorted(changes(git)):
        more = f" and {len(left) - 5} more" if len(left) > 5 else ""
        remarks.append(f"Left uncommitted: {', '.join(left[:5])}{more}.")
    if (lines := len(state.text.splitlines())) > MAX_STATE_LINES:
        remarks.append(f"{STATE} has {lines} lines. Keep it to {MAX_STATE_LINES}.")
    return remarks
