from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from memoryportal.client.portal import Me, Portal
from memoryportal.client.setup.texts import LAUNCHER


def about_login(portal: Portal, me: Me) -> Iterator[str]:
    address = urlsplit(portal.url)
    if address.scheme == "http" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
        yield "The URL is plain http, so the token crosses the network unencrypted."
    if me.token_kind == "person":
        yield "A person's token lets agents act with all your rights. Use an agent's token."


def about_own_memory(root: Path) -> Iterator[str]:
    name = re.sub("[^A-Za-z0-9]", "-", str(root))
    folder = Path.home() / ".claude/projects" / name / "memory"
    if any(folder.glob("*.md")):
        yield (
            "Claude Code's own memory is off here, so that new notes reach the portal."
            f" To bring along what it holds: {LAUNCHER} import {shlex.quote(str(folder))}"
        )


def switch_off(portal: Portal, me: Me) -> str:
    return (
        'Your switch is off, so nothing is sent. Turn on "Learn from my coding sessions"'
        f" at {portal.profile_page(me.workspace)}"
    )
