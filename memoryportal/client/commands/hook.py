from __future__ import annotations

import sys
from contextlib import suppress
from importlib import import_module

from memoryportal.client.hooks.event import Event
from memoryportal.client.repository import CLIENTS

HOOKS = {"session-start": "start", "session-end": "end"}
USAGE = f"Usage: memoryctl hook {'|'.join(HOOKS)} [--client {'|'.join(CLIENTS)}]"


def run(arguments: list[str]) -> int:
    """Always 0. That rules out argparse, whose status 2 makes an agent block the session."""
    if not arguments or arguments[0] not in HOOKS or "--help" in arguments:
        print(USAGE, file=sys.stderr)
        return 0
    words = [word.removeprefix("--client=") for word in arguments]
    client = next((word for word in words if word in CLIENTS), "")
    try:
        import_module(f"memoryportal.client.hooks.{HOOKS[arguments[0]]}").run(Event(client))
    except (Exception, KeyboardInterrupt) as error:
        print(f"memoryctl: {error!r}", file=sys.stderr)
    if sys.stdout:
        # An agent that stopped listening would make the flush at exit fail, with status 120.
        with suppress(OSError):
            sys.stdout.close()
    return 0
