from __future__ import annotations

import argparse
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from memoryportal.client import home, logins
from memoryportal.client.errors import Problem
from memoryportal.client.files import json_object
from memoryportal.client.findings import NOTE, OK, PROBLEM, Finding, report
from memoryportal.client.messages import consent, delivery
from memoryportal.client.portal import Me, Portal
from memoryportal.client.project import log
from memoryportal.client.repository import CLIENTS, Link, Repository
from memoryportal.client.setup import advice, machine
from memoryportal.client.setup.layout import LOCAL_SETTINGS
from memoryportal.client.setup.plan import Plan


def run(arguments: list[str]) -> int:
    description = "Check this repository's set-up. Changes nothing."
    argparse.ArgumentParser(prog="memoryctl doctor", description=description).parse_args(arguments)
    return report(dict.fromkeys(_examine(Repository.around(Path.cwd()))))


def _examine(repository: Repository) -> Iterator[Finding]:
    try:
        if link := repository.link():
            yield from _files(repository, link)
            yield from _machine()
        else:
            yield Finding(PROBLEM, "This repository is not set up. Run memoryctl install in it.")
        if entries := log.waiting():
            yield Finding(NOTE, f"Log entries that wait in {entries[0].parent}: {len(entries)}.")
        portal = logins.portal_for(link)
        me = portal.me()
        yield Finding(OK, f"{portal.url} accepts the token of {me.member} in {me.workspace}.")
        yield from (Finding(NOTE, warning) for warning in advice.about_login(portal, me))
        if link:
            yield from _project(link, portal, me)
            yield from _sending(repository, link, portal, me)
    except Problem as problem:
        yield Finding(PROBLEM, str(problem))


def _files(repository: Repository, link: Link) -> Iterator[Finding]:
    plan = Plan(repository.root, link)
    for name, reason in plan.left_alone.items():
        yield Finding(PROBLEM, f"{name} cannot be used, because {reason}.")
    for change in plan.changes:
        part = change.part
        if part.path == LOCAL_SETTINGS and part.wanted:
            # A further clone lacks it, and a worktree uses its parent's.
            if not (repository.main != repository.root and (repository.main / part.path).exists()):
                yield Finding(NOTE, "For Claude Code in a subfolder of this clone, run install.")
            continue
        state = "missing or out of date" if part.wanted else f"not part of tier {link.tier}"
        yield Finding(PROBLEM, f"{part.path}: {part.purpose} {state}. Run memoryctl install.")
    if not plan.left_alone and all(change.part.path == LOCAL_SETTINGS for change in plan.changes):
        names = ", ".join(CLIENTS[client] for client in link.clients)
        yield Finding(OK, f"The files of tier {link.tier} are in place for {names}.")
    if link.tier == "basic":
        yield Finding(NOTE, "Tier basic has no hook, so sessions do not start with memory.")
    elif "claude" in link.clients:
        for name in (".claude/settings.json", ".claude/settings.local.json"):
            path = repository.root / name
            if path.is_file() and json_object(path.read_bytes()).get("disableAllHooks"):
                yield Finding(PROBLEM, f"{name} turns every hook off with disableAllHooks.")


def _machine() -> Iterator[Finding]:
    launcher = machine.launcher().with_suffix(".cmd" if os.name == "nt" else "")
    try:
        subprocess.run([launcher, "--help"], capture_output=True, check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        yield Finding(PROBLEM, f"{launcher} is missing or does not start. Run memoryctl install.")
    credentials = home.folder() / logins.FILE
    if os.name != "nt" and credentials.exists() and credentials.stat().st_mode & 0o077:
        yield Finding(PROBLEM, f"Others may read your token. Run: chmod 600 {credentials}")


def _project(link: Link, portal: Portal, me: Me) -> Iterator[Finding]:
    if (portal.url, me.workspace) != (link.url, link.workspace):
        yield Finding(
            PROBLEM,
            f"The repository belongs to workspace {link.workspace} at {link.url}."
            f" Unset {logins.URL_VARIABLE} and {logins.TOKEN_VARIABLE}, or run install again.",
        )
    elif not link.project:
        yield Finding(OK, "The repository serves no project, so it gets no project's notes.")
    elif link.project in portal.projects(with_former=True):
        yield Finding(OK, f"The repository serves project {link.project}.")
    else:
        yield Finding(PROBLEM, f"There is no project {link.project}. Run install with --project.")


def _sending(repository: Repository, link: Link, portal: Portal, me: Me) -> Iterator[Finding]:
    if not consent.given(repository, link):
        switch = "on" if me.learn_from_coding else "off"
        how = "that takes install --tier full --send-messages"
        yield Finding(
            NOTE, f"Your messages are not sent from here: {how}. Your switch is {switch}."
        )
        return
    if me.learn_from_coding:
        yield Finding(OK, "Your switch is on, and your messages are sent when a session ends.")
    else:
        yield Finding(PROBLEM, advice.switch_off(portal, me))
    if outcome := home.read(delivery.OUTCOMES).get(str(repository.main)):
        yield Finding(NOTE, f"Messages of the last session: {outcome}")
