"""Tells the portal which notes a session was given, so that its run's count is true.

A report waits on disk until the portal has it, and is sent by a process that no hook waits for.
It holds ids, and no prompt or file name.
"""

from __future__ import annotations

import os
import sys
import time

from memoryportal.client.sessions import storage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memoryportal.client.sessions.state import State

SECONDS = 30
_SENDER = (
    "import sys; sys.path.append(sys.argv[1]);"
    "from memoryportal.client.sessions.reports import send; send(sys.argv[2])"
)


def hand_out(state: State) -> str:
    """The next page that waits, which from now on counts as given."""
    if not state.pages:
        return ""
    text, full, indexed = state.pages.pop(0)
    if full or indexed:
        about = {"client": state.client, "session": state.session, "full": full, "indexed": indexed}
        report = {"login": state.login, "project": state.project, "about": about}
        try:
            storage.write(storage.REPORTS, f"{time.time_ns()}-{os.getpid()}", report)
        except OSError:
            return text
    if not state.pages:
        start_sender(state.root)
    return text


def start_sender(root: str) -> None:
    """It also brings the copy up to date, which a slow portal gave the hook no time for."""
    import_root = os.path.abspath(os.path.join(__file__, *[os.pardir] * 4))
    command = [sys.executable, "-I", "-S", "-c", _SENDER, import_root, root]
    try:
        if sys.platform == "win32":
            import subprocess

            quiet = subprocess.DEVNULL
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, creationflags=flags)
        else:
            # Quicker than importing subprocess. It must hold none of the agent's pipes.
            streams = [(os.POSIX_SPAWN_OPEN, n, os.devnull, os.O_RDWR, 0) for n in range(3)]
            os.posix_spawn(sys.executable, command, os.environ, file_actions=streams, setpgroup=0)
    except OSError:
        return


def send(root: str) -> None:
    from memoryportal.client import links, logins
    from memoryportal.client.errors import Refused
    from memoryportal.client.sessions.copy import Copy, login_of

    if hasattr(os, "nice"):
        os.nice(10)
    storage.prune()
    link = links.link_in(*links.roots_around(root))
    portal = logins.portal_for(link)
    for names, report in _merged(login_of(portal)) or [([], {})]:
        project = report.get("project", link.project if link else None)
        try:
            Copy.of(portal, project).refresh(portal, report.get("about", {}), seconds=SECONDS)
        except Refused as refusal:
            if refusal.status == 429 or refusal.status >= 500:
                return
        for name in names:
            storage.remove(storage.REPORTS, name)


def _merged(login: str) -> list[tuple[list[str], dict[str, Any]]]:
    """The login's reports, one for each session, with the files that it was made of."""
    merged: dict[object, tuple[list[str], dict[str, Any]]] = {}
    for name in storage.names(storage.REPORTS):
        if name[0] != "." and (report := storage.read(storage.REPORTS, name)).get("login") == login:
            names, first = merged.setdefault(report["about"]["session"], ([], report))
            names.append(name)
            for ids in ("full", "indexed"):
                first["about"][ids] = sorted({*first["about"][ids], *report["about"][ids]})
    return list(merged.values())
