"""Which portal and token a sync uses."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from memoryportal.client import logins
from memoryportal.client.errors import Problem
from memoryportal.client.portal import Portal
from memoryportal.client.repository import Link, Repository
from memoryportal.client.vault import offline
from memoryportal.client.vault.remote import Remote

PERSON_VARIABLE = "MEMORYPORTAL_PERSON_TOKEN"


def remote_for(root: Path, *, as_person: bool) -> Remote:
    portal = _usual_login(root)
    token = os.environ.get(PERSON_VARIABLE) if as_person else None
    remote = Remote(Portal(portal.url, token) if token else portal, as_person=as_person)
    if as_person and not (remote.has_person_token or token) and sys.stdin.isatty():
        from getpass import getpass

        remote = Remote(Portal(portal.url, getpass("Person token: ")), as_person=True)
    if as_person and not remote.has_person_token:
        raise Problem(
            "--as-person takes a person token. Make one on the portal's Tool access page, and type"
            f" it when asked or set {PERSON_VARIABLE}. It is never stored."
        )
    return remote


def _usual_login(root: Path) -> Portal:
    """The environment's, the one that last synced this vault, this repository's, or the only."""
    link = None
    if login := offline.login_of(root):
        url, _, workspace = login.partition(" ")
        link = Link(url, workspace, None, "basic", [])
    link = link or Repository.around(Path.cwd()).link()
    if link or os.environ.get(logins.URL_VARIABLE):
        return logins.portal_for(link)
    if only := logins.stored(None, None):
        return only
    raise Problem(
        f"Which portal? Set {logins.URL_VARIABLE} and {logins.TOKEN_VARIABLE},"
        " or run this in a repository where memoryctl install has been run."
    )
