"""The hooks of each client and tier."""

from __future__ import annotations

from typing import Any

from memoryportal.client.hooks.start import PARTS
from memoryportal.client.setup.texts import LAUNCHER

TOUCHING_TOOLS = {
    "claude": "Read|Edit|MultiEdit|Write|NotebookEdit|Grep|Bash",
    "codex": "Bash|apply_patch",
}
# With the touch's own hook, they carry three pages. More come with the next tool call.
RESTS = 2


def command(hook: str, client: str, part: int = 0) -> str:
    """Valid in sh and in PowerShell, and harmless for a teammate who has installed nothing."""
    return f"{LAUNCHER} hook {hook} --client {client}{f' --part {part}' * bool(part)}; exit 0"


def for_claude(tier: str) -> dict[str, Any]:
    """One hook carries 10,000 characters, so each event has as many as it may need."""

    def group(*hooks: tuple[str, int], timeout: int = 5) -> dict[str, Any]:
        commands = (command(hook, "claude", part) for hook, part in hooks)
        return {"hooks": [{"type": "command", "command": c, "timeout": timeout} for c in commands]}

    more = [("session-more", part) for part in range(1, PARTS + 1)]
    tools = {"matcher": TOUCHING_TOOLS["claude"]}
    entries = {
        "SessionStart": group(("session-start", 1), *more[1:]),
        "SubagentStart": group(*more),
        "UserPromptSubmit": group(("session-prompt", 0)),
        "PreToolUse": tools | group(("session-touch", 0)),
        "PostToolUse": tools | group(*(("session-rest", part + 1) for part in range(RESTS))),
        "SessionEnd": group(("session-end", 0), timeout=3),
    }
    return _of_tier(entries, tier)


def for_codex(tier: str) -> dict[str, Any]:
    def group(hook: str, timeout: int = 5, **options: int) -> dict[str, Any]:
        line = command(hook, "codex")
        handler = {"type": "command", "command": line, "timeout": timeout}
        on_windows = f'powershell -NoProfile -Command "{line}"'
        return {"hooks": [{**handler, "commandWindows": on_windows, **options}]}

    # The hooks keep their own limits. Codex's would cut the middle out of the notes.
    whole = {"additionalContextLimit": 0}
    entries = {
        "SessionStart": group("session-start", **whole),
        "SubagentStart": group("session-more", **whole),
        "UserPromptSubmit": group("session-prompt", **whole),
        "PreToolUse": {"matcher": TOUCHING_TOOLS["codex"]} | group("session-touch", **whole),
        "SessionEnd": group("session-end", 3),
    }
    return _of_tier(entries, tier)


def _of_tier(entries: dict[str, Any], tier: str) -> dict[str, Any]:
    if tier == "basic":
        return {}
    return {
        name: group for name, group in entries.items() if name != "SessionEnd" or tier == "full"
    }
