"""The vault's core, for a session that cannot reach the portal."""

from __future__ import annotations

import os
import time
from pathlib import Path

from memoryportal.client import home, logins
from memoryportal.client.portal import clean_url
from memoryportal.client.recall import text
from memoryportal.client.repository import Link
from memoryportal.client.sessions.pages import length

FILE = "vaults.json"
OPENING = (
    "The portal is unreachable. This is the core of the memory vault at {path}, last synced"
    " {age}. Its INDEX.md lists every note.\n" + text.OPENING
)
LEFT_OUT = "{count} more lines were left out; they are in the vault's core folder.\n"
CLOSING = text.CLOSING


def remember(url: str, workspace: str, root: Path) -> None:
    """From now on, this is the vault of that login on this machine."""
    login = logins.key(url, workspace)
    if (former := login_of(root)) and former != login:
        home.put(FILE, former, None)
    home.put(FILE, login, {"path": str(root), "synced_at": int(time.time())})


def login_of(root: Path) -> str | None:
    """The login that last synced this folder."""
    vaults = home.read(FILE)
    return next((login for login in vaults if vaults[login].get("path") == str(root)), None)


def core_for_session(link: Link | None, max_chars: int) -> str | None:
    """At most `max_chars` UTF-16 units, as agents count them. None if there is no vault."""
    try:
        return _core(link, max_chars)
    except Exception:
        # Whatever is wrong with the vault, the session must start.
        return None


def age_in_words(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if (count := int(seconds // size)) > 0:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "less than a minute ago"


def _core(link: Link | None, max_chars: int) -> str | None:
    vaults = home.read(FILE)
    if link:
        vault = vaults[logins.key(link.url, link.workspace)]
    else:
        prefix = logins.key(clean_url(os.environ[logins.URL_VARIABLE]), "")
        [vault] = (vault for login, vault in vaults.items() if login.startswith(prefix))
    root = Path(vault["path"])
    of_project = [f"MEMORY-{link.project}"] if link and link.project else []
    names = ("MEMORY", *of_project, "USER", "PROJECTS")
    lines = [line for name in names for line in _lines(root, root / "core" / f"{name}.md")]

    opening = OPENING.format(path=root, age=age_in_words(time.time() - vault["synced_at"]))
    room = max_chars - length(opening + CLOSING)
    if length("".join(lines)) > room:
        room -= len(LEFT_OUT.format(count=len(lines)))
    kept = []
    for line in lines:
        if (room := room - length(line)) >= 0:
            kept.append(line)
    left_out = LEFT_OUT.format(count=len(lines) - len(kept)) * (len(kept) < len(lines))
    return opening + "".join(kept) + left_out + CLOSING if kept else None


def _lines(root: Path, path: Path) -> list[str]:
    if not path.is_file() or root.resolve() not in path.resolve().parents:
        return []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        content = file.read(100_000).replace(CLOSING, "")
    return [f"{line}\n" for line in content.splitlines() if line.strip()]
