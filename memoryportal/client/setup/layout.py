"""Which files each client and tier needs. Nothing in them is secret or tied to one machine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memoryportal.client import home, logins
from memoryportal.client.repository import LINK_FILE, Link
from memoryportal.client.setup import hooks, sandbox, texts
from memoryportal.client.setup.edits import Edit, LinkFile, OwnedFile, Section
from memoryportal.client.setup.json_edits import Default, Element, Hooks, McpServer, Several
from memoryportal.client.setup.toml_edits import McpTable

LAUNCHER = texts.LAUNCHER
CLAUDE_FILES = {"CLAUDE.md": "AGENTS.md", ".claude/CLAUDE.md": "../AGENTS.md"}
LOCAL_SETTINGS = ".claude/settings.local.json"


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
    yield Part(".codex/config.toml", "MCP server", McpTable(_codex_server()), codex)
    # Cursor does not promise to start a server in the project's folder.
    yield Part(".cursor/mcp.json", "MCP server", McpServer(_server("${workspaceFolder}")), cursor)

    hooked = tier != "basic"
    # Headless, Claude Code refuses every tool that its settings do not allow.
    allowed = Element(("permissions", "allow"), f"mcp__{texts.SERVER_NAME}")
    settings = Several(allowed, Hooks(hooks.for_claude(tier)))
    yield Part(".claude/settings.json", "hook", settings, claude)
    # In a subfolder it reads only the personal file. It runs a hook that is in both once.
    # Its own memory would take what the person asks it to remember.
    personal = Several(settings, Default("autoMemoryEnabled", False))
    yield Part(LOCAL_SETTINGS, "hook", personal, claude)
    ignored = Section(f"/{LOCAL_SETTINGS.rpartition('/')[2]}\n", comment="# {}")
    yield Part(".claude/.gitignore", "ignored file", ignored, claude)
    yield Part(".codex/hooks.json", "hook", Hooks(hooks.for_codex(tier)), codex and hooked)
    start = {"command": hooks.command("session-start", "cursor"), "timeout": 5}
    cursor_hooks = Hooks({"sessionStart": start}, required={"version": 1})
    yield Part(".cursor/hooks.json", "hook", cursor_hooks, cursor and hooked)


def _claude_importer(root: Path) -> str | None:
    """The file that must import AGENTS.md, which Claude Code ignores once it has a CLAUDE.md.

    None is made for the purpose: from a subfolder it would hide AGENTS.md and not import it.
    """
    existing = [path for path in CLAUDE_FILES if os.path.lexists(root / path)]
    for path in existing:
        if os.path.realpath(root / path) == os.path.realpath(root / "AGENTS.md"):
            return None
        if (root / path).is_file() and _imports(root / path, CLAUDE_FILES[path]):
            return None
    return next((path for path in existing if not _is_only_ours(root / path)), None)


def _is_only_ours(path: Path) -> bool:
    ours = r"\s*<!-- memoryportal:begin -->\s*@\S+\s*<!-- memoryportal:end -->\s*"
    return path.is_file() and bool(re.fullmatch(ours, path.read_text("utf-8-sig", "replace")))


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


def _codex_server() -> dict[str, Any]:
    # Codex hands a server only the variables that are named here.
    return {**_server(), "env_vars": [logins.URL_VARIABLE, logins.TOKEN_VARIABLE, "SSL_CERT_FILE"]}
