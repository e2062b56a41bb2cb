from __future__ import annotations

import sys

from memoryportal.client.deadline import within
from memoryportal.client.hooks.event import Event

# Each names a module of `hooks`. A client of version 0.1.0 ignores the names that it does not
# know, but not further options, so a start's later parts have a name of their own.
HOOKS = {
    "session-start": "start",
    "session-more": "start",
    "session-prompt": "prompt",
    "session-touch": "touch",
    "session-rest": "rest",
    "session-end": "end",
}
USAGE = f"Usage: memoryctl hook {'|'.join(HOOKS)} [--client claude|codex|cursor] [--part N]"
INPUT_SECONDS = 1.0


def run(arguments: list[str]) -> int:
    """Always 0. That rules out argparse, whose status 2 makes an agent block the session."""
    if not arguments or arguments[0] not in HOOKS or "--help" in arguments:
        print(USAGE, file=sys.stderr)
        return 0
    words = [word.rpartition("=")[2] for word in arguments]
    client = next((word for word in words if word in ("claude", "codex", "cursor")), "")
    event = Event(client, next((int(word) for word in words if word.isdecimal()), 0))
    try:
        within(INPUT_SECONDS, event.read_input)
        # Cursor gets its memory once, from the first of Claude Code's hooks or from its own.
        if arguments[0] == "session-start" or not event.is_borrowed:
            module = f"memoryportal.client.hooks.{HOOKS[arguments[0]]}"
            __import__(module, fromlist=["run"]).run(event)
    except (Exception, KeyboardInterrupt) as error:
        print(f"memoryctl: {error!r}", file=sys.stderr)
    if sys.stdout:
        # An agent that stopped listening would make the flush at exit fail, with status 120.
        try:  # noqa: SIM105
            sys.stdout.close()
        except OSError:
            pass
    return 0
