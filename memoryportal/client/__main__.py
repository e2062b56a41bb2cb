from __future__ import annotations

import sys

from memoryportal.client.errors import Problem

# Each names a module of `commands` with `run(arguments) -> int`. Only the one that is asked for
# is imported, since a session waits for its hook.
COMMANDS = {
    "install": "Connect this repository's agents to a portal.",
    "setup": "The same as install.",
    "uninstall": "Take out what install added.",
    "doctor": "Check the set-up and say what is wrong.",
    "import": "Bring in CLAUDE.md, AGENTS.md, Cursor rules, a memory folder or a vault.",
    "follow": "Keep memory in line with the instruction files that this repository keeps.",
    "vault": "Keep memory as Markdown in a Git folder: vault sync, vault check.",
    "project": "Keep a project's state in its repository: project init, close, scan.",
    "evaluate": "Ask a model the same questions with and without memory.",
    "hook": "Run by agents, at a session's start and end, each prompt and each touched file.",
    "mcp": "Run by agents: the portal's MCP server on standard input and output.",
}
MODULES = {"import": "import_", "setup": "install"}


def main() -> int:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help"):
        print(_usage())
        return 0
    if name not in COMMANDS:
        print(f"memoryctl: there is no command {name!r}.\n\n{_usage()}", file=sys.stderr)
        return 2
    module = f"memoryportal.client.commands.{MODULES.get(name, name)}"
    try:
        return int(__import__(module, fromlist=["run"]).run(arguments))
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
