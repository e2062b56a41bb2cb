from __future__ import annotations

import argparse
import getpass
import os
import shutil
import sys
from pathlib import Path

from memoryportal.client import home, logins
from memoryportal.client.bridge import fill_catalogue
from memoryportal.client.errors import Problem
from memoryportal.client.messages import consent
from memoryportal.client.portal import Me, Portal, clean_url
from memoryportal.client.repository import CLIENTS, LINK_FILE, TIERS, Link, Repository
from memoryportal.client.sessions import copy
from memoryportal.client.setup import advice, layout, machine
from memoryportal.client.setup.plan import Plan
from memoryportal.client.terminal import ask, choose, confirm, say

NO_PROJECT = "(none)"
SENDING = """\
At tier full, the messages that you type to Claude Code or Codex in this repository are sent to
{url} when a session ends, so that lasting rules can be learned from them.
Replies, summaries, tool results and marked pastes stay here. A paste that the agent does not
mark looks like typing, and is sent."""
APPROVALS = {
    "claude": "Claude Code asks once whether to trust the folder and the memoryportal server.",
    "codex": "Codex needs the project to be trusted, and any hooks to be approved in /hooks.",
    "cursor": "Cursor needs the workspace to be trusted, and the server enabled in its settings.",
}


def run(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    repository = Repository.around(Path.cwd())
    if repository.root == Path.home().resolve():
        raise Problem("This is your home folder. Run install inside a project's repository.")
    earlier = repository.link()
    tier = options.tier or (earlier.tier if earlier else "hook")
    if options.send_messages and tier != "full":
        raise Problem("--send-messages goes with --tier full.")
    portal = _portal(options, earlier)
    me = portal.me()
    if me.token_kind == "integration":
        raise Problem("An integration's token cannot read memory. Make one for an agent.")
    say(f"Connected to {portal.url} as {me.member}, in workspace {me.workspace}.")
    for warning in advice.about_login(portal, me):
        say(f"Note: {warning}")

    same_workspace = earlier and earlier.workspace == me.workspace
    project = _project(options, portal, earlier if same_workspace else None)
    link = Link(portal.url, me.workspace, project, tier, _clients(options, repository, earlier))
    plan = Plan(repository.root, link)
    if LINK_FILE in plan.left_alone:
        raise Problem(f"Cannot write {LINK_FILE}, because {plan.left_alone[LINK_FILE]}.")
    if not _approve(plan, portal, link, without_asking=options.yes):
        say("Nothing was written.")
        return 1
    machine.install()
    if (former := logins.stored(link.url, link)) and former.token != portal.token:
        copy.drop(copy.login_of(former))
    logins.save(portal, me.workspace)
    plan.apply()
    # So that the first session has its tools and notes even if the portal is away by then.
    fill_catalogue(portal)
    if tier != "basic":
        copy.warm_up(portal, project)
    _settle_sending(options, repository, link, portal, me)
    _say_what_is_next(plan, link)
    return 1 if plan.left_alone else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="memoryctl install",
        description="Connect this repository's agents to the portal that MEMORYPORTAL_URL and"
        " MEMORYPORTAL_TOKEN name. Shows every change before making it.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--client", action="append", choices=list(CLIENTS), help="repeatable; default: detect")
    add(
        "--tier",
        choices=TIERS,
        help="basic: instructions, MCP and skills; hook (default): also memory without a tool call;"
        " full: also your messages sent at session end",
    )
    project = parser.add_mutually_exclusive_group()
    project.add_argument("--project", metavar="SLUG", help="the project this repository serves")
    project.add_argument("--no-project", action="store_true", help="use no project's notes")
    add("--url", help="the portal, also if it has moved")
    add("--yes", action="store_true", help="write without asking; no consent to send messages")
    add("--send-messages", action="store_true", help="your consent to the sending of tier full")
    return parser


def _portal(options: argparse.Namespace, earlier: Link | None) -> Portal:
    """The URL for a new token always comes from the person, never from the repository."""
    url = options.url or os.environ.get(logins.URL_VARIABLE)
    token = os.environ.get(logins.TOKEN_VARIABLE)
    if not token and (login := logins.stored(clean_url(url) if url else None, earlier)):
        return login
    missing = (
        f"Set {logins.URL_VARIABLE} and {logins.TOKEN_VARIABLE}, as the Tool access page shows."
    )
    if not (url and token) and (options.yes or not sys.stdin.isatty()):
        raise Problem(missing)
    portal = Portal(
        url or ask("The portal's URL:", instead=missing), token or getpass.getpass("Your token: ")
    )
    if not options.url:
        logins.require_unbound(portal)
    return portal


def _project(options: argparse.Namespace, portal: Portal, earlier: Link | None) -> str | None:
    if options.no_project or (earlier and not earlier.project and not options.project):
        return None
    projects = portal.projects()
    wanted: str | None = options.project or (earlier.project if earlier else None)
    listing = f"The workspace's projects: {', '.join(projects) or 'none yet'}."
    instead = f"Pass --project or --no-project. {listing}"
    if wanted and wanted not in portal.projects(with_former=True):
        raise Problem(f"There is no project {wanted}. {instead}")
    if wanted or not projects:
        return wanted
    if options.yes:
        raise Problem(instead)
    question = "Which project does this repository serve?"
    chosen = choose(question, [*projects, NO_PROJECT], instead=instead)
    return None if chosen == NO_PROJECT else chosen


def _clients(
    options: argparse.Namespace, repository: Repository, earlier: Link | None
) -> list[str]:
    """Earlier ones stay, since teammates may use them."""
    named = {*(options.client or []), *(earlier.clients if earlier else [])}
    places = (repository.root, Path.home())
    named = named or {
        name
        for name in CLIENTS
        if shutil.which(name) or any((place / f".{name}").is_dir() for place in places)
    }
    if named or options.yes:
        return sorted(named or CLIENTS)
    chosen = choose("Which agent do you use?", [*CLIENTS, "all"], instead="Pass --client.")
    return list(CLIENTS) if chosen == "all" else [chosen]


def _approve(plan: Plan, portal: Portal, link: Link, *, without_asking: bool) -> bool:
    names = ", ".join(CLIENTS[client] for client in link.clients)
    say(f"Tier {link.tier} for {names} in {plan.root}.\n")
    plan.show()
    personal = []
    if not machine.is_current():
        personal.append(f"Copy memoryctl to {home.folder()}")
    login = logins.stored(link.url, link)
    if not login or login.token != portal.token:
        personal.append(f"Store the token in {home.folder() / logins.FILE}, for you alone")
    for line in personal:
        say(line)
    if not plan.changes and not personal:
        say("Nothing to change.")
        return True
    return without_asking or confirm("Make these changes?")


def _settle_sending(
    options: argparse.Namespace, repository: Repository, link: Link, portal: Portal, me: Me
) -> None:
    if link.tier != "full":
        consent.withdraw(repository)
        return
    if "cursor" in link.clients:
        say("Cursor's sessions are never sent: its transcripts cannot be read.")
    if link.clients == ["cursor"]:
        return
    if not consent.given(repository, link):
        say(f"\n{SENDING.format(url=portal.url)}")
        # With --yes, only a person at a terminal is asked: piped input is no answer.
        may_ask = not options.yes or sys.stdin.isatty()
        if not (options.send_messages or (may_ask and confirm("Send your messages?"))):
            say("Your messages are not sent. To agree, run install with --send-messages.")
            return
        consent.give(repository, link)
    consent.note_switch(logins.key(link.url, link.workspace), on=me.learn_from_coding)
    if not me.learn_from_coding:
        say(advice.switch_off(portal, me))


def _say_what_is_next(plan: Plan, link: Link) -> None:
    if plan.left_alone:
        say(f"\nNot complete. Mend {', '.join(plan.left_alone)} and run install again.")
    elif plan.changes:
        say("\nDone. The repository's new files hold no secret and can be committed.")
        for client in link.clients:
            say(APPROVALS[client])
        for line in advice.about_own_memory(plan.root) if "claude" in link.clients else ():
            say(line)
    if sys.argv[0].endswith(".pyz"):
        say(f"{sys.argv[0]} is no longer needed, and can be deleted.")
    say(f"To check the set-up: {layout.LAUNCHER} doctor")
