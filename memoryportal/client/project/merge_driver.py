"""Lets Git merge two branches on which the project was closed."""

from __future__ import annotations

import posixpath
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from memoryportal.client.git import Git, GitFailed
from memoryportal.client.project.documents import NEW_STATE, Document
from memoryportal.client.project.names import STATE, WORKLOG

DRIVER = "memoryportal-state"
DRIVERS = {WORKLOG: "union", STATE: DRIVER}
# What every close rewrites.
FIELDS = ("as_of", "branch", "implementation_agent")
LAST_CLOSE = "Last close"


def lacking_attributes(root: Path) -> str:
    """The lines that name the drivers. A project that chose its own keeps them."""
    answers = Git(root).records("check-attr", "-z", "merge", "--", *DRIVERS)
    lacking = [name for name, answer in zip(DRIVERS, answers[2::3]) if answer == "unspecified"]
    return "\n".join(f"/{posixpath.basename(name)} merge={DRIVERS[name]}" for name in lacking)


def define_driver(git: Git) -> None:
    """Git takes a driver's command from no committed file, so each clone has to be told."""
    # Clones keep this command, so `align` keeps its name and its place.
    code = f"import sys; sys.path.append(sys.argv.pop(1)); import {__name__} as merging"
    code += "; merging.align(*sys.argv[1:])"
    client = [sys.executable, "-I", "-S", "-c", code, str(Path(__file__).parents[3])]
    # Once the client is uninstalled, what remains is Git's ordinary merge.
    command = (
        f"{shlex.join(client).replace('%', '%%')} %O %A %B 2>/dev/null;"
        " git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"
    )
    # Git's folder is read-only in an agent's sandbox, where init still does the rest.
    with suppress(GitFailed):
        git.run("config", "--local", f"merge.{DRIVER}.driver", command)


def align(*files: str) -> None:
    """Give the base and both sides the later close's lines, so only people's words can conflict."""
    paths = [Path(name).resolve() for name in files]
    versions = [Document(path.parent, path.name) for path in paths]
    base, *sides = versions
    # Both branches created the file.
    base.text = base.text or NEW_STATE
    closed = [side for side in sides if _stamp(side) != _stamp(base)]
    if not closed:
        return
    later = max(closed, key=lambda side: side.field("as_of"))
    fields = {name: later.field(name) for name in FIELDS if any(v.field(name) for v in versions)}
    last_close = later.items(LAST_CLOSE)
    for version in versions:
        version.set_fields(fields)
        version.set_section(LAST_CLOSE, last_close)
        version.save()


def _stamp(state: Document) -> tuple[str, list[str]]:
    return state.field("as_of"), state.items(LAST_CLOSE)[:1]
