"""Globs as in .gitignore, against paths from a repository's root."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_WILDCARDS = frozenset("*?[\\")
# Stands for any file in a folder. No glob names it.
_SOME_FILE = "\0"


def match_any(globs: Sequence[str], paths: Iterable[str]) -> bool:
    return any(match(globs, path) for path in paths)


def match(globs: Sequence[str], path: str) -> bool:
    """A path that ends in a slash is a folder. The last glob that matches decides."""
    names = (path + _SOME_FILE if path.endswith("/") else path).split("/")
    for glob in reversed(globs):
        if _matches(glob.removeprefix("!"), names):
            return not glob.startswith("!")
    return False


def segments(glob: str) -> list[str]:
    """The glob's parts from the root. One without a slash holds at any depth."""
    parts = [part for part in glob.split("/") if part]
    return parts if "/" in glob.rstrip("/") else ["**", *parts]


def needle(glob: str) -> str:
    """Text that every matching path holds, which is much quicker to look for."""
    if not _WILDCARDS.isdisjoint(glob.replace("*", "").replace("?", "")):
        return ""
    pieces = glob.removeprefix("!").replace("?", "*").split("*")
    return max((piece.strip("/") for piece in pieces), key=len)


def names_in(paths: Iterable[str]) -> set[str]:
    """What a note might call these files: up to four consecutive parts of a path."""
    parts = [path.strip("/").split("/") for path in paths]
    return {
        "/".join(names[start : start + length])
        for names in parts
        for start in range(len(names))
        for length in range(1, 5)
    }


def is_literal(segment: str) -> bool:
    return _WILDCARDS.isdisjoint(segment)


def _matches(glob: str, names: list[str]) -> bool:
    parts = segments(glob)
    if parts[-1:] == ["**"]:
        parts.append("*")
    # How many names the parts so far can have used up. A set, so that nothing backtracks.
    used = {0}
    for part in parts:
        if part == "**":
            used = set(range(min(used), len(names) + 1))
        else:
            used = {n + 1 for n in used if n < len(names) and _fits(part, names[n])}
        if not used:
            return False
    # What matches a folder matches all that is in it.
    return not glob.endswith("/") or min(used) < len(names)


def _fits(part: str, name: str) -> bool:
    if is_literal(part):
        return part == name
    start, star, end = part.partition("*")
    if is_literal(start) and not name.startswith(start):
        return False
    if star and is_literal(start + end):
        return name[len(start) :].endswith(end)
    from fnmatch import fnmatchcase  # It imports re, which most globs can do without.

    return fnmatchcase(name, _for_fnmatch(part))


def _for_fnmatch(part: str) -> str:
    """Git escapes with a backslash and negates with ^. fnmatch does neither."""
    written, characters = "", iter(part)
    for character in characters:
        if character == "\\":
            escaped = next(characters, "")
            written += f"[{escaped}]" if escaped in "*?[" else escaped
        else:
            written += "!" if character == "^" and written.endswith("[") else character
    return written
