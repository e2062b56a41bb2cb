"""Which files instruct coding agents, and which paths each of them is for."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from memoryportal.client.imports import references
from memoryportal.client.imports.sources import TOOL_FOLDERS
from memoryportal.imports.properties import Properties, split_properties
from notes.paths import escaped

INSTRUCTION_FILE = re.compile(
    r"(?:claude|agents|gemini)(?:\.\w+)?\.md|copilot-instructions\.md|.*\.mdc"
    r"|\.(?:cursor|windsurf|cline)rules"
)
# As far as Claude Code follows `@name.md`.
MOST_HOPS = 4


class Reach(NamedTuple):
    instructs: bool
    # Empty for every file.
    paths: tuple[str, ...]


def of_files(texts: Mapping[str, str]) -> dict[str, Reach]:
    """A file that an instruction file brings in holds wherever that one does."""
    reaches = {file: of_file(file, split_properties(text)[0]) for file, text in texts.items()}
    changed = [file for file in texts if reaches[file].instructs]
    for _hop in range(MOST_HOPS):
        importers, changed = dict.fromkeys(changed), []
        for file in importers:
            for name in references.names_in(texts[file]):
                target = next((p for p in references.places_of(name, file) if p in texts), file)
                if (wider := _widened(reaches[target], reaches[file])) != reaches[target]:
                    reaches[target] = wider
                    changed.append(target)
    return reaches


def of_file(file: str, properties: Properties) -> Reach:
    """The files that a rule names, or else the folder that it lies in."""
    *parents, name = PurePosixPath(file).parts or [""]
    tool = next((n for n, part in enumerate(parents) if part in TOOL_FOLDERS), len(parents))
    in_tool_folder = tool < len(parents) and "memory" not in parents[tool:]
    instructs = in_tool_folder or bool(INSTRUCTION_FILE.fullmatch(name.lower()))
    folder = "".join(f"{escaped(part)}/" for part in parents[:tool]) * instructs

    named = properties.globs("globs") or properties.globs("paths") or properties.globs("applyTo")
    always = properties.text("alwaysApply").lower() == "true"
    if always or properties.text("trigger") == "always_on" or {"*", "**", "**/*"} & set(named):
        named = []
    paths = [_within(folder, glob) for glob in named] or [f"{folder}**"] * bool(folder)
    return Reach(instructs, tuple(paths))


def _within(folder: str, written: str) -> str:
    if not folder:
        return written
    glob = written.removeprefix("!")
    depth = "" if "/" in glob.rstrip("/") else "**/"
    return f"{'!' * (glob != written)}{folder}{depth}{glob.removeprefix('./').lstrip('/')}"


def _widened(own: Reach, importer: Reach) -> Reach:
    if not own.instructs:
        return importer
    both = tuple(dict.fromkeys(own.paths + importer.paths))
    return Reach(True, both if own.paths and importer.paths else ())
