from __future__ import annotations

import sys
from importlib import import_module
from keyword import iskeyword

from memoryportal.client.errors import Problem

# Each names a module of `commands` with `run(arguments) -> int`. Only the one that is asked for
# is imported, since a session waits for its hook.
COMMANDS = {
    "install": "Connect this repository's agents to a portal.",
    "uninstall": "Take out what install added.",
    "doctor": "Check the set-up and say what is wrong.",
    "import": "Bring in CLAUDE.md, AGENTS.md, Cursor rules, a memory folder or a vault.",
    "vault": "Keep memory as Markdown in a Git folder: vault sync, vault check.",
    "project": "Keep a project's state in its repository: project init, close, scan.",
    "evaluate": "Ask a model the same questions with and without memory.",
    "hook": "Run by agents: hook session-start, hook session-end.",
    "mcp": "Run by agents: the portal's MCP server on standard input and output.",
}


def main() -> int:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help"):
        print(_usage())
        return 0
    if name not in COMMANDS:
        print(f"memoryctl: there is no command {name!r}.\n\n{_usage()}", file=sys.stderr)
        return 2
    module = f"{name}_" if iskeyword(name) else name
    try:
        return int(import_module(f"memoryportal.client.commands.{module}").run(arguments))
    except (Problem, OSError) as problem:
        print(f"memoryctl: {problem}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _usage() -> str:
    rows = "\n".join(f"  {name:<12} {summary}" for name, summary in COMMANDS.items())
    return f"Usage: memoryctl COMMAND [--help]\n\n{rows}"


if __name__ == "__main__":
    sys.exit(main())
