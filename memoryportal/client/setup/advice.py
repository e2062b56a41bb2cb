from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import urlsplit

from memoryportal.client.portal import Me, Portal


def about_login(portal: Portal, me: Me) -> Iterator[str]:
    address = urlsplit(portal.url)
    if address.scheme == "http" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
        yield "The URL is plain http, so the token crosses the network unencrypted."
    if me.token_kind == "person":
        yield "A person's token lets agents act with all your rights. Use an agent's token."


def switch_off(portal: Portal, me: Me) -> str:
    return (
        'Your switch is off, so nothing is sent. Turn on "Learn from my coding sessions"'
        f" at {portal.profile_page(me.workspace)}"
    )
