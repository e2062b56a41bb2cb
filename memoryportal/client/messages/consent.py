"""A person's agreement to send from one repository, and what was last seen of their switch."""

from __future__ import annotations

import time
from pathlib import Path
from typing import NamedTuple

from memoryportal.client import home, logins
from memoryportal.client.repository import Link, Repository

CONSENTS = "consents.json"
SWITCHES = "switches.json"


class Consent(NamedTuple):
    url: str
    workspace: str
    # Nothing typed before this moment is sent.
    since: float

    @property
    def login(self) -> str:
        return logins.key(self.url, self.workspace)


def stored(main: Path) -> Consent | None:
    try:
        return Consent(**home.read(CONSENTS)[str(main)])
    except (KeyError, TypeError):
        return None


def given(repository: Repository, link: Link | None) -> Consent | None:
    """A commit that names another portal or workspace does not take the consent along."""
    consent = stored(repository.main)
    if consent and link and (link.url, link.workspace, link.tier) == (*consent[:2], "full"):
        return consent
    return None


def give(repository: Repository, link: Link) -> None:
    if not given(repository, link):
        consent = Consent(link.url, link.workspace, time.time())
        home.put(CONSENTS, str(repository.main), consent._asdict())


def withdraw(repository: Repository) -> None:
    home.put(CONSENTS, str(repository.main), None)


def exclude_until(login: str, moment: float) -> None:
    """In every repository, since the switch is the person's."""
    for main in home.read(CONSENTS):
        if (consent := stored(Path(main))) and consent.login == login and consent.since < moment:
            home.put(CONSENTS, main, consent._replace(since=moment)._asdict())


def note_switch(login: str, *, on: bool) -> None:
    home.put(SWITCHES, login, on)


def switch_was_on(login: str) -> bool:
    return home.read(SWITCHES).get(login) is True
