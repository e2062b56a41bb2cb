"""Which files each client and tier needs. Nothing in them is secret or tied to one machine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memoryportal.client import home
from memoryportal.client.repository import LINK_FILE, Link
from memoryportal.client.setup import sandbox, texts
from memoryportal.client.setup.edits import Edit, LinkFile, OwnedFile, Section
from memoryportal.client.setup.json_edits import Hooks, McpServer
from memoryportal.client.setup.toml_edits import McpTable

LAUNCHER = texts.LAUNCHER
CLAUDE_FILES = {"CLAUDE.md": "AGENTS.md", ".claude/CLAUDE.md": "../AGENTS.md"}


class Part(NamedTuple):
    path: str
    purpose: str
    edit: Edit
    wanted: bool


def parts(root: Path, link: Link | None) -> Iterator[Part]:
    """Every file that memoryctl may have touched. Without a link, none is wanted."""
    clients, tier = (link.clients, link.tier) if link else ([], "basic")
    claude, codex, cursor = (name in clients for name in ("claude", "codex", "cursor"))
    instructions = Section(texts.INSTRUCTIONS)

    yield Part(LINK_FILE, "project", LinkFile(link), bool(link))
    yield Part("AGENTS.md", "instructions", instructions, bool(link))
    # Codex reads this one instead of AGENTS.md.
    overridden = codex and os.path.lexists(root / "AGENTS.override.md")
    yield Part("AGENTS.override.md", "instructions", instructions, overridden)
    importer = _claude_importer(root) if claude else None
    for path, target in CLAUDE_FILES.items():
        yield Part(path, "import of AGENTS.md", Section(f"@{target}\n"), path == importer)
    for skill in texts.SKILLS:
        yield Part(skill.path, "skill", OwnedFile(skill.text), bool(link))
        pointer = f".claude/skills/{skill.name}/SKILL.md"
        yield Part(pointer, "skill", OwnedFile(skill.pointer), claude)

    yield Part(".mcp.json", "MCP server", McpServer(_server()), claude)
    yield Part(sandbox.RULES_FILE, "rule for closing", sandbox.RULES, codex)
    yield Part(".codex/config.toml", "MCP server", McpTable(_server()), codex)
    # Cursor does not promise to start a server in the project's folder.
    yield Part(".cursor/mcp.json", "MCP server", McpServer(_server("${workspaceFolder}")), cursor)

    hooked = tier != "basic"
    yield Part(".claude/settings.json", "hook", _nested_hooks("claude", tier), claude and hooked)
    yield Part(".codex/hooks.json", "hook", _nested_hooks("codex", tier), codex and hooked)
    start = {"command": _hook_command("session-start", "cursor"), "timeout": 5}
    cursor_hooks = Hooks({"sessionStart": start}, required={"version": 1})
    yield Part(".cursor/hooks.json", "hook", cursor_hooks, cursor and hooked)


def _claude_importer(root: Path) -> str | None:
    """The file that must import AGENTS.md, which Claude Code ignores once it has a CLAUDE.md."""
    existing = [path for path in CLAUDE_FILES if os.path.lexists(root / path)]
    for path in existing:
        if os.path.realpath(root / path) == os.path.realpath(root / "AGENTS.md"):
            return None
        if (root / path).is_file() and _imports(root / path, CLAUDE_FILES[path]):
            return None
    return next(iter(existing), "CLAUDE.md")


def _imports(path: Path, target: str) -> bool:
    text = path.read_text("utf-8-sig", "replace")
    ignored = r"<!-- memoryportal:begin.*?memoryportal:end -->|<!--.*?-->|```.*?```|`[^`\n]*`"
    prose = re.sub(ignored, "", text, flags=re.S)
    return bool(re.search(rf"(?<!\S)@(\./)?{re.escape(target)}(?!\S)", prose))


def _server(*arguments: str) -> dict[str, Any]:
    if os.name == "nt":
        launcher = f"%USERPROFILE%\\{home.FOLDER_NAME}\\memoryctl.cmd"
        return {"command": "cmd", "args": ["/c", "call", launcher, "mcp", *arguments]}
    if arguments:
        return {"command": "sh", "args": ["-c", f'exec {LAUNCHER} mcp "$0"', *arguments]}
    return {"command": "sh", "args": ["-c", f"exec {LAUNCHER} mcp"]}


def _hook_command(hook: str, client: str) -> str:
    """Valid in sh and in PowerShell, and harmless for a teammate who has installed nothing."""
    return f"{LAUNCHER} hook {hook} --client {client}; exit 0"


def _nested_hooks(client: str, tier: str) -> Hooks:
    def group(hook: str, timeout: int, **codex_only: int) -> dict[str, Any]:
        command = _hook_command(hook, client)
        handler = {"type": "command", "command": command, "timeout": timeout}
        if client == "codex":
            on_windows = f'powershell -NoProfile -Command "{command}"'
            handler |= {"commandWindows": on_windows, **codex_only}
        return {"hooks": [handler]}

    # The hook keeps its own limit. Codex's would cut the middle out of the notes.
    entries = {"SessionStart": group("session-start", 5, additionalContextLimit=0)}
    if tier == "full":
        entries["SessionEnd"] = group("session-end", 3)
    return Hooks(entries)
