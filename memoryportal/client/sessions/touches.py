"""The repository's files that a tool call or a prompt is about."""

from __future__ import annotations

import os

from memoryportal.client.recall import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_OPERATORS = dict.fromkeys(map(ord, ";|&<>=`\n\t"), " ")


def by_tool(tool_input: Any, root: str, cwd: str) -> list[str]:
    """From the root. A folder ends in a slash."""
    given = tool_input if isinstance(tool_input, dict) else {}
    named = [given.get(key) for key in ("file_path", "notebook_path", "path")]
    paths = [path for path in named if isinstance(path, str) and path]
    if isinstance(command := given.get("command"), str):
        lines = command.splitlines()
        patched = [line.partition(": ")[2] for line in lines if line.startswith(_PATCH_HEADS)]
        paths += patched or _in_command(command[: words.MOST_PROMPT_CHARS], cwd)
    return inside(root, (os.path.join(cwd, path) for path in paths))


def by_prompt(prompt: str, root: str, cwd: str) -> list[str]:
    """A person may write a path from the root or from where they are."""
    names = words.files_named(prompt)
    here = (os.path.join(cwd, name) for name in names)
    found = (path if _is_likely(path) else os.path.join(root, n) for path, n in zip(here, names))
    return inside(root, found)


def inside(root: str, paths: Iterable[str]) -> list[str]:
    found: dict[str, None] = {}
    prefix = os.path.join(root, "")
    for path in paths:
        if "\0" in path or len(found) >= words.MOST_FILES:
            continue
        whole = os.path.normpath(path)
        if not whole.startswith(prefix):
            whole = os.path.realpath(whole)
        if whole.startswith(prefix):
            found[whole[len(prefix) :].replace(os.sep, "/") + "/" * os.path.isdir(whole)] = None
    return list(found)


def _in_command(command: str, cwd: str) -> Iterator[str]:
    """Its words that are files or folders, or could be new files."""
    last = ""
    for word in _words(command):
        path = os.path.join(cwd, word)
        if last == "cd" and os.path.isdir(path):
            cwd = path
            yield path
        elif os.path.exists(path) or ("." in word[1:] and word[0] != "-" and _is_likely(path)):
            yield path
        last = word


def _words(command: str) -> Iterator[str]:
    """What is quoted is one word, which may be a path or a command of its own."""
    for doubly, outer in enumerate(command.split('"')):
        for singly, piece in enumerate(outer.split("'")):
            if doubly % 2 or singly % 2:
                yield from filter(None, [piece[:1_000]])
            for word in piece.translate(_OPERATORS).replace("\\ ", "\0").split():
                yield from filter(None, [word.replace("\0", " ").lstrip("$(").rstrip(")")])


def _is_likely(path: str) -> bool:
    return os.path.isdir(os.path.dirname(path.rstrip("/")))
