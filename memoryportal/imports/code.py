"""Code blocks as text for a note. Commands are kept apart, so that each can be found."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memoryportal.imports import cues
from memoryportal.imports.blocks import Block

SHELLS = {"", "sh", "bash", "zsh", "shell", "console", "fish", "powershell", "pwsh", "cmd"}
DIAGRAMS = {"mermaid", "plantuml", "dot", "dataview", "dataviewjs"}
_BOX_DRAWING = re.compile("[\u2500-\u257f]")
_COMMENT = re.compile(r"(?:^|\s)#+ +(?=[^\"']*$)|^#+ +")
_CONTINUATION = re.compile(r" ?\\\n\s*")


class Command(NamedTuple):
    line: int
    purpose: str
    lines: list[str]

    @property
    def text(self) -> str:
        return cues.under(self.purpose, ", ".join(map(_span, self.lines)))


def is_drawing(block: Block) -> bool:
    return block.language in DIAGRAMS or bool(_BOX_DRAWING.search(block.text))


def as_text(block: Block) -> str:
    if not is_drawing(block) and (commands := _commands(block)):
        return cues.in_a_row([command.text for command in commands])
    if "\n" not in block.text:
        return _span(block.text.strip())
    return f"```{block.language}\n{block.text}\n```"


def explained_commands(block: Block) -> list[Command]:
    """The commands of a block in which a comment says what each is for."""
    commands = [] if is_drawing(block) else _commands(block)
    return commands if all(command.purpose for command in commands) else []


def _commands(block: Block) -> list[Command]:
    """Empty unless the block is a plain series of shell commands."""
    lines = list(_logical_lines(block.text))
    if block.language not in SHELLS or any(_is_indented(line) for _offset, line in lines):
        return []
    commands: list[Command] = []
    # The comment that waits for its command, and the one that the last command stood under.
    waiting, heading = "", None
    for offset, line in lines:
        code, comment, *_ = *_COMMENT.split(line, maxsplit=1), ""
        code, comment = code.strip().removeprefix("$ "), comment.strip()
        if not code:
            waiting, heading = cues.in_a_row([waiting, comment]), None
        elif not comment and heading is not None and commands[-1].purpose == heading:
            commands[-1].lines.append(code)
        else:
            waiting, heading = "", heading or waiting
            purpose = cues.under(heading, comment)
            commands.append(Command(block.line + 1 + offset, purpose, [code]))
    return [] if waiting else commands


def _logical_lines(code: str) -> Iterator[tuple[int, str]]:
    offset = 0
    for line in re.split(r"(?<!\\)\n", code):
        yield offset, _CONTINUATION.sub(" ", line)
        offset += line.count("\n") + 1


def _is_indented(line: str) -> bool:
    return line.rstrip()[:1].isspace()


def _span(code: str) -> str:
    return f"`` {code} ``" if "`" in code else f"`{code}`"
