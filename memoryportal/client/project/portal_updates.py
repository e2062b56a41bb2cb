"""What init and close tell the portal. Their work is done by then, so nothing here fails."""

from __future__ import annotations

from collections.abc import Callable

from memoryportal.client import logins
from memoryportal.client.deadline import within
from memoryportal.client.errors import Problem
from memoryportal.client.project import log
from memoryportal.client.repository import Link

PORTAL_SECONDS = 5


def fill_card(link: Link | None, project: str, *, address: str, purpose: str) -> str:
    """Returns what to tell the person."""

    def fill() -> str:
        portal, route = logins.portal_for(link), f"projects/{project}/card"
        if link and (portal.url, portal.me().workspace) != (link.url, link.workspace):
            raise Problem("The token in use is not for this repository's workspace.")
        card = portal.call("GET", route, expect={"repository": str, "purpose": str})
        # A fork's address is no reason to change the card.
        if address and not card["repository"]:
            card = portal.call("PATCH", route, {"repository": address})
        if purpose:
            card = portal.call("PATCH", route, {"purpose": purpose})
        return (
            f"The card of {project}:\n"
            f"  Repository: {card['repository'] or 'none yet, since there is no remote'}\n"
            f"  Purpose: {card['purpose'] or 'none yet; give it with --purpose'}"
        )

    return _attempt(fill, otherwise=lambda: f"The card of {project} was not written.")


def log_close(link: Link | None, project: str, entry: log.Entry) -> str:
    """Returns what to tell the person."""
    try:
        path = log.add(entry, project, link)
    except (Problem, OSError) as problem:
        return f"No entry was left in memory's log. {problem}"

    def send() -> str:
        refusals = log.deliver(logins.portal_for(link))
        if path in refusals or path.exists():
            raise Problem(refusals.get(path, "The token in use is for another workspace."))
        return "The entry is in memory's log."

    def fate() -> str:
        if path.exists():
            return "The log entry waits here, for the next close or session start."
        return "The portal refused the log entry. The commit holds the same text."

    return _attempt(send, otherwise=fate)


def _attempt(work: Callable[[], str], *, otherwise: Callable[[], str]) -> str:
    try:
        return within(PORTAL_SECONDS, work)
    except TimeoutError:
        return f"{otherwise()} The portal did not answer in time."
    except (Problem, OSError) as problem:
        return f"{otherwise()} {problem}"
