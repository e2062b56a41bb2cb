"""The instruction files that a client loads by itself, whose notes it need not be given.

In doubt a file counts as not loaded: a rule twice costs less than a rule never.
"""

from __future__ import annotations

import os

from memoryportal.client.imports import references
from memoryportal.client.recall.entries import marks_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

# Of all its instruction files together, Codex reads no more.
CODEX_BYTES = 32 * 1024
LARGEST_FILE_BYTES = 2_000_000
MOST_HOPS = 4
CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
# Subagents that Claude Code starts without any of them.
BARE_AGENTS = ("Explore", "Plan")


def at_start(client: str, root: str, folder: str) -> set[str]:
    """`folder` is where the session began, from the root: blank, or ending in a slash."""
    if client == "codex":
        return _marks(_read_by_codex(root, folder))
    if client != "claude":
        return set()
    files = [file for above in _folders(folder) for file in _claude_files(root, above, folder)]
    files += [
        rule
        for above in _folders(folder)
        for rule in _rules(root, above)
        if not _has_paths(_read(root, rule))
    ]
    return _marks(_with_imports(root, files, folder))


def on_reading(root: str, folder: str, paths: Sequence[str]) -> set[str]:
    """What Claude Code loads when its Read tool opens these files."""
    below = {above for path in paths for above in _folders(path) if above.startswith(folder)}
    files = [file for above in below - {folder} for file in _claude_files(root, above, folder)]
    return _marks(_with_imports(root, files, folder))


def rule_files(root: str, paths: Sequence[str]) -> set[str]:
    """The rules that Claude Code considers for these files. Their globs say which it loads."""
    folders = {above for path in paths for above in _folders(path)}
    return _marks(_read(root, rule) for above in folders for rule in _rules(root, above))


def _folders(path: str) -> list[str]:
    names = path.split("/")[:-1]
    return ["".join(f"{name}/" for name in names[:depth]) for depth in range(len(names) + 1)]


def _claude_files(root: str, above: str, began_in: str) -> list[str]:
    """Any CLAUDE.md where the session began, or over it, hides every AGENTS.md."""
    if own := [above + name for name in CLAUDE_FILES if _exists(root, above + name)]:
        return own
    folder = os.path.join(root, began_in).rstrip("/\\")
    home = os.path.realpath(os.path.expanduser("~"))
    while folder != (parent := os.path.dirname(folder)):
        # The one in ~/.claude is the person's own, and hides nothing.
        if any(_exists(folder, name) for name in CLAUDE_FILES[:: 1 + (folder == home)]):
            return []
        folder = parent
    return [f"{above}AGENTS.md"]


def _rules(root: str, above: str) -> Iterator[str]:
    for folder, _subfolders, names in os.walk(os.path.join(root, above, ".claude/rules")):
        inside = os.path.relpath(folder, root).replace(os.sep, "/")
        yield from (f"{inside}/{name}" for name in names if name.endswith(".md"))


def _has_paths(text: str) -> bool:
    return text.startswith("---") and "\npaths:" in text[3:].partition("\n---")[0]


def _with_imports(root: str, files: list[str], began_in: str) -> Iterator[str]:
    """A file outside the session's folder needs an approval that it may not have."""
    seen = set(files)
    for _hop in range(MOST_HOPS + 1):
        texts, files = {file: _read(root, file) for file in files}, []
        for file, text in texts.items():
            yield text
            for name in references.names_in(text):
                place = references.places_of(name, file)[0]
                is_inside = place.startswith(began_in) and not place.startswith(("/", "../"))
                written = "@" + name.replace(" ", "\\ ")
                if is_inside and written in text and place not in seen:
                    seen.add(place)
                    files.append(place)


def _read_by_codex(root: str, folder: str) -> Iterator[str]:
    room = CODEX_BYTES
    for above in _folders(folder):
        override = f"{above}AGENTS.override.md"
        content = _bytes(root, override if _exists(root, override) else f"{above}AGENTS.md")
        yield content[: max(room, 0)].decode(errors="replace").removeprefix("\ufeff")
        room -= len(content)


def _marks(texts: Iterable[str]) -> set[str]:
    return {mark for text in texts for mark in marks_of(text.split("\n"))}


def _exists(root: str, file: str) -> bool:
    return os.path.isfile(os.path.join(root, file))


def _read(root: str, file: str) -> str:
    return _bytes(root, file).decode(errors="replace").removeprefix("\ufeff")


def _bytes(root: str, file: str) -> bytes:
    if not _exists(root, file):
        return b""
    try:
        with open(os.path.join(root, file), "rb") as opened:
            return opened.read(LARGEST_FILE_BYTES)
    except OSError:
        return b""
