"""What lies where in a vault. The portal, which renders the files, reads this too."""

from __future__ import annotations

import hashlib
import re
import unicodedata

NOTES, ARCHIVE, CORE, LOGS, PROJECTS = "notes", "archive", "core", "logs", "projects"
INDEX = "INDEX.md"
MANIFEST = ".memoryportal-vault.jsonl"
SET_ASIDE = "set-aside"
USER_FILE, PROJECTS_FILE, MEMORY_FILE = "core/USER.md", "core/PROJECTS.md", "core/MEMORY.md"
# Characters. A project's own core file gets the default.
BUDGETS = {USER_FILE: 2_000, PROJECTS_FILE: 1_500, MEMORY_FILE: 4_000}
DEFAULT_BUDGET = 2_000
LARGEST_NOTE_FILE = 50_000

# Nothing that breaks a wikilink, or a checkout on Windows.
_NAME = r'(?!\.)[^\0-\x1f\x7f\ud800-\udfff*"\\/<>:|?#^\[\]]{1,200}'
_NOTE = re.compile(rf"({NOTES}|{ARCHIVE})/{_NAME}\.md")
_RENDERED = re.compile(rf"({NOTES}|{ARCHIVE}|{CORE}|{LOGS}|{PROJECTS})/{_NAME}\.md|INDEX\.md")
_CONFLICTED_COPY = re.compile(
    r"conflicted copy|çakışan kopya|\((?:sf|case |sync )?conflict\b|[._](?:sync-)?conflict-\d{8}"
)
_GUIDE = re.compile(r"(AGENTS|CLAUDE|\.(agents|claude)/skills/[\w-]+/SKILL)\.md|\.gitattributes")


def project_core(slug: str) -> str:
    return f"{CORE}/MEMORY-{slug}.md"


def budget(path: str) -> int:
    return BUDGETS.get(path, DEFAULT_BUDGET)


def is_note(path: str) -> bool:
    return bool(_NOTE.fullmatch(path))


def is_rendered(path: str) -> bool:
    """The only paths at which the portal may put a file."""
    return bool(_RENDERED.fullmatch(path))


def is_guide(path: str) -> bool:
    return bool(_GUIDE.fullmatch(path))


def is_synced(path: str) -> bool:
    return is_rendered(path) or is_guide(path) or path == MANIFEST


def is_conflicted_copy(path: str) -> bool:
    """As Dropbox, Nextcloud, Syncthing, Seafile and Obsidian Sync name one."""
    return bool(_CONFLICTED_COPY.search(name_key(name_of(path)[-300:])))


def in_use(path: str) -> bool:
    return path.startswith(f"{NOTES}/")


def name_of(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def name_key(name: str) -> str:
    """Equal for names that some file system, or Obsidian, takes for one."""
    return unicodedata.normalize("NFC", name).casefold()


def with_plain_newlines(content: str) -> str:
    return re.sub(r"(?<!\r)\r+\n", "\n", content) if "\r" in content else content


def blob_id(content: str) -> str:
    """The hash of the sync protocol and of manifests. It is no object id: ask Git for those."""
    data = content.encode(errors="replace")
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
