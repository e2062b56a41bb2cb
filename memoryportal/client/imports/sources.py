"""Which files a path stands for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from memoryportal.client.errors import Problem
from memoryportal.client.imports import references
from memoryportal.client.repository import Repository
from memoryportal.client.text_files import decode
from memoryportal.client.vault.manifest import Manifest
from memoryportal.formats import vault_layout

LARGEST_FILE_BYTES = 2_000_000
MARKDOWN = (".md", ".mdc", ".markdown")
TOOL_FOLDERS = (".claude", ".cursor", ".github", ".windsurf", ".clinerules")
RULE_FILES = (".cursorrules", ".windsurfrules", ".clinerules")
FOREIGN_FOLDERS = ("node_modules", "vendor", "venv", "site-packages")
# Any one of these makes a folder a vault, although it has an AGENTS.md.
VAULT_SIGNS = (".obsidian", vault_layout.MEMORY_FILE, vault_layout.MANIFEST)
_INSTRUCTIONS = re.compile(
    r"(?:^|/)(?:(?:claude|agents|gemini)(?:\.local|\.override)?\.md"
    r"|\.(?:cursor|windsurf|cline)rules"
    r"|\.cursor/rules/.+\.mdc|\.(?:claude/rules|windsurf/rules|clinerules)/.+\.md"
    r"|\.github/(?:copilot-instructions|instructions/.+)\.md)$",
    re.I,
)


class Found(NamedTuple):
    # By path from the root of their repository or vault.
    texts: dict[str, str]
    skipped: dict[str, str]
    # Markdown files that instruct no agent, in a folder where others do.
    left_out: int


def find(path: Path, *, everything: bool, encoding: str | None) -> Found:
    if not path.exists():
        raise Problem(f"There is no {path}.")
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    root = _root(path if path.is_dir() else path.parent)
    wanted = candidates = list(walk(path)) if path.is_dir() else [path]
    if not everything and not _is_vault(path):
        wanted = [file for file in candidates if _INSTRUCTIONS.search(file.as_posix())] or wanted
    return _read_all(path, root, wanted, candidates, encoding)


def find_instructions(root: Path, names: Iterable[str], *, encoding: str | None) -> Found:
    """Of a repository's files, those that instruct its team's agents."""
    shared = (name for name in names if not name.lower().endswith(".local.md"))
    files = [root / name for name in shared if _INSTRUCTIONS.search(name)]
    own = [f for f in files if not set(f.relative_to(root).parts) & set(FOREIGN_FOLDERS)]
    return _read_all(root, root, [file for file in own if os.path.lexists(file)], [], encoding)


def _read_all(
    path: Path, root: Path, wanted: list[Path], candidates: list[Path], encoding: str | None
) -> Found:
    generated = _generated(root, candidates)
    texts, skipped, seen = {}, {}, set()
    # A CLAUDE.md that is a link to AGENTS.md is read once, under the real name.
    queue = sorted(wanted, key=Path.is_symlink)
    for file in queue:
        if (real := os.path.realpath(file)) in seen:
            continue
        seen.add(real)
        name = os.fsencode(file.relative_to(root).as_posix()).decode(errors="replace")
        try:
            if file in generated:
                raise Problem("The vault's sync generated it.")
            if file != path and not Path(real).is_relative_to(root):
                raise Problem("It is a link that leads out of the folder.")
            texts[name] = _read(file, encoding)
        except (Problem, OSError) as problem:
            skipped[name] = getattr(problem, "strerror", None) or str(problem)
        else:
            queue += _imported_by(name, texts[name], root, skipped)
    left_out = sum(os.path.realpath(file) not in seen for file in candidates)
    return Found(texts, skipped, left_out)


def _is_vault(folder: Path) -> bool:
    return any((folder / sign).exists() for sign in VAULT_SIGNS)


def _generated(root: Path, files: list[Path]) -> set[Path]:
    """What `memoryctl vault sync` wrote besides notes: the index, the core, logs and guides."""
    folders = {above for file in files for above in file.parents if above.is_relative_to(root)}
    return {
        folder / entry.path
        for folder in folders
        if (manifest := folder / vault_layout.MANIFEST).is_file()
        for entry in Manifest.load(manifest.read_text("utf-8", "replace")).entries.values()
        if entry.note is None
    }


def _root(folder: Path) -> Path:
    """The same for a folder and for a file in it, so that both give the same notes."""
    for above in (folder, *folder.parents):
        if above.name in TOOL_FOLDERS:
            return Repository.around(above.parent).root
        if above == Path.home().resolve():
            break
        if _is_vault(above) or (above / ".git").exists():
            return above
    return folder


def walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if _is_entered(Path(folder, name)))
        for name in sorted(names):
            if name in RULE_FILES or (name.lower().endswith(MARKDOWN) and name[0] != "."):
                yield Path(folder, name)


def _is_entered(folder: Path) -> bool:
    if folder.parent.name in TOOL_FOLDERS and folder.parent.name not in RULE_FILES:
        return folder.name in ("rules", "instructions")
    if folder.name in FOREIGN_FOLDERS or (folder / ".git").exists():
        return False
    return folder.name in TOOL_FOLDERS or not folder.name.startswith(".")


def _read(file: Path, encoding: str | None) -> str:
    if not file.is_file():
        raise Problem("It is not a regular file.")
    if file.stat().st_size > LARGEST_FILE_BYTES:
        raise Problem("It is larger than 2 MB.")
    return decode(file.read_bytes(), encoding)


def _imported_by(file: str, text: str, root: Path, skipped: dict[str, str]) -> Iterator[Path]:
    """What `@other.md` brings in, as long as it lies under the same root."""
    for name in references.names_in(text):
        places = references.places_of(name, file)
        inside = [place for place in places if not place.startswith(("/", "../"))]
        if target := next((root / place for place in inside if os.path.exists(root / place)), None):  # noqa: PTH110
            yield target
        elif " " not in name:
            outside = name.startswith("~") or not inside
            cause = "lies outside the folder" if outside else "does not exist"
            skipped[name] = f"{file} names it, but it {cause}."
