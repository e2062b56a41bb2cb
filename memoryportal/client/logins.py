"""Which token goes to which portal. A token is only ever sent to the URL that it came with."""

from __future__ import annotations

import os

from memoryportal.client import home
from memoryportal.client.errors import Problem
from memoryportal.client.links import Link
from memoryportal.client.portal import Portal, clean_url

FILE = "credentials.json"
URL_VARIABLE, TOKEN_VARIABLE = "MEMORYPORTAL_URL", "MEMORYPORTAL_TOKEN"


def key(url: str, workspace: str) -> str:
    return f"{url} {workspace}"


def save(portal: Portal, workspace: str) -> None:
    home.put(FILE, key(portal.url, workspace), portal.token)


def stored(url: str | None, link: Link | None) -> Portal | None:
    """The login that the link names, else the only one that there is for `url`."""
    if link and url in (None, link.url):
        token = home.read(FILE).get(key(link.url, link.workspace))
        return Portal(link.url, token) if isinstance(token, str) else None
    matching = [login for login in _all() if url in (None, login[0])]
    return Portal(*matching[0]) if len(matching) == 1 else None


def require_unbound(portal: Portal) -> None:
    urls = {url for url, token in _all() if token == portal.token}
    if urls and portal.url not in urls:
        raise Problem(
            f"The token belongs to {min(urls)}, so it is not sent to {portal.url}."
            " If the portal has moved, run install with --url."
        )


def portal_for(link: Link | None, *, typed: bool = False) -> Portal:
    """The environment's pair of URL and token, else the login that install stored.

    A command that is `typed` may name a portal that this machine was never set up for.
    """
    url, token = os.environ.get(URL_VARIABLE), os.environ.get(TOKEN_VARIABLE)
    if url and token:
        portal = Portal(url, token)
        require_unbound(portal)
        # A repository's agent settings can set one variable and let the other be inherited.
        if (known := dict(_all())) and portal.url not in known and not typed:
            raise Problem(
                f"{URL_VARIABLE} names {portal.url}, which was never set up on this machine."
                " Unset it, or run install for that portal."
            )
        return portal
    if not (link or url):
        raise Problem("This repository is not set up. Run memoryctl install in it.")
    if login := stored(clean_url(url) if url else None, link):
        return login
    raise Problem(
        "This machine has no token for the repository's portal and workspace."
        " Run the lines on the portal's Tool access page here."
    )


def _all() -> list[tuple[str, str]]:
    return [(name.partition(" ")[0], str(token)) for name, token in home.read(FILE).items()]
