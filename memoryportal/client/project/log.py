"""Entries on their way to memory's log.

Each is written here before it is sent, and removed only once the portal has answered. The portal
keeps one entry for a commit, so a delivery that is cut short or made twice does no harm.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from memoryportal.client import home, logins
from memoryportal.client.errors import Refused
from memoryportal.client.portal import Portal
from memoryportal.client.repository import Link

FOLDER = "log"


class Entry(NamedTuple):
    text: str
    commit: str
    branch: str
    report: str
    at: str


def add(entry: Entry, project: str, link: Link | None) -> Path:
    login = logins.key(link.url, link.workspace) if link else _by_token(logins.portal_for(None))
    name = f"{FOLDER}/{entry.commit}.json"
    home.write(name, {"login": login, "project": project, "entry": entry._asdict()})
    return home.folder() / name


def waiting() -> list[Path]:
    return sorted((home.folder() / FOLDER).glob("*.json"))


def deliver(portal: Portal) -> dict[Path, str]:
    """Send what waits for this portal's workspace. Returns the reason for each refusal."""
    ours = (logins.key(portal.url, portal.me().workspace), _by_token(portal))
    refusals = {}
    for path in waiting():
        record = home.read(f"{FOLDER}/{path.name}")
        if record.get("login") not in ours or not record.keys() >= {"project", "entry"}:
            continue
        try:
            route = f"projects/{record['project']}/log"
            portal.call("POST", route, record["entry"], expect={"commit": str})
        except Refused as refusal:
            refusals[path] = str(refusal)
            # Only the entry's own fault is final. A missing project may yet be added.
            if refusal.status != 400:
                continue
        path.unlink(missing_ok=True)
    return refusals


def _by_token(portal: Portal) -> str:
    """Without a link, and with the portal away, only the token tells which workspace is meant."""
    import hashlib  # Too slow for a session start that has nothing to deliver.

    return logins.key(portal.url, hashlib.sha256(portal.token.encode()).hexdigest())
