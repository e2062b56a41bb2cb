"""The properties at the top of other tools' files, which are often not valid YAML."""

import re
from typing import Any

import yaml

from memoryportal.core import limits
from memoryportal.vault.front_matter import find_block, is_too_deep

_UNCLOSED = re.compile(r"\A\s*---[ \t]*\n(?P<inside>(?:[a-z][\w-]*:.*\n)+)")
_PROPERTY = re.compile(r"\s*+([\w-]++):(.*)")
# A comma inside braces belongs to the glob.
_GLOB = re.compile(r"(?:\{[^{}]*+\}|[^,])++")


class Properties:
    def __init__(self, source: str) -> None:
        self.source, values = source, _values(source)
        nested = values.get("metadata")
        self.values = (nested if isinstance(nested, dict) else {}) | values

    def text(self, name: str) -> str:
        value = self.values.get(name)
        return " ".join(value.split()) if isinstance(value, str) else ""

    def globs(self, name: str) -> list[str]:
        value = self.values.get(name)
        entries = value if isinstance(value, list) else [value]
        globs = (
            glob.strip().strip("\"'")
            for entry in entries
            if isinstance(entry, str) and entry not in ("null", "~")
            for glob in _GLOB.findall(entry)
        )
        return list(filter(None, globs))


def split_properties(text: str) -> tuple[Properties, str]:
    """The body keeps its line numbers."""
    block = find_block(text[: limits.FRONT_MATTER])
    inside, end = block if block and _is_properties(block[0]) else ("", 0)
    if not end and (match := _UNCLOSED.match(text[: limits.FRONT_MATTER])):
        inside, end = match["inside"], match.end()
    return Properties(inside), "\n" * text.count("\n", 0, end) + text[end:]


def _is_properties(inside: str) -> bool:
    if re.search(r"\n\n#", inside):
        return False
    lines = [line for line in inside.split("\n") if line.strip() and not line.startswith("#")]
    return bool(_PROPERTY.match(lines[0])) if lines else not inside.strip()


def _values(inside: str) -> dict[str, Any]:
    try:
        # The base loader makes every value a string, so no date or tag can fail.
        values = None if is_too_deep(inside) else yaml.load(inside, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        values = None
    return values if isinstance(values, dict) else _line_by_line(inside)


def _line_by_line(inside: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    name = ""
    for line in inside.split("\n"):
        if match := _PROPERTY.match(line):
            name, values[match[1]] = match[1], match[2].strip().strip("[]\"'")
        elif name and line.lstrip().startswith("- "):
            values[name] += "," + line.lstrip()[2:]
    return values
