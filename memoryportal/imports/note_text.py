"""Puts a note's text together from blocks and from what stands above them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memoryportal.imports import code, cues
from memoryportal.imports.blocks import Block, Shape
from notes.models import Note
from notes.placements import SEPARATOR

CHECKBOX = re.compile(r"\[[ xX]\] +")


@dataclass(frozen=True)
class Setting:
    """All that stands above a statement."""

    title: str = ""
    headings: tuple[str, ...] = ()
    lead: str = ""
    # Words that every statement ends in.
    ending: str = ""
    # In an instruction file a checklist is a set of rules. Elsewhere it is work to do.
    instructs: bool = True

    @property
    def section(self) -> str:
        """The outer headings give way when room is short."""
        names = list(dict.fromkeys(filter(None, (self.title, *self.headings))))
        while len(names) > 1 and len(SEPARATOR.join(names)) > Note.SECTION_LIMIT:
            del names[0]
        return SEPARATOR.join(names)

    def led_by(self, lead: str) -> "Setting":
        return replace(self, lead=cues.under(self.lead, lead))

    def around(self, text: str) -> str:
        return f"{cues.under(self.lead, text)} {self.ending}".strip()

    def fits(self, text: str) -> bool:
        return len(self.around(text)) <= Note.TEXT_LIMIT


def flat(blocks: Sequence[Block]) -> str:
    """Blocks as one run of text."""
    text = ""
    for block in blocks:
        if block.shape == Shape.CODE:
            text = cues.under(text, code.as_text(block))
        elif block.shape == Shape.LIST:
            text = cues.under(text, flat(block.children))
        elif block.shape == Shape.ITEM:
            text = cues.in_a_row([text, cues.under(number_of(block), flat(block.children))])
        else:
            box = CHECKBOX.match(block.text)
            text = cues.in_a_row([text, block.text[box.end() if box else 0 :]])
    return text


def number_of(item: Block) -> str:
    return f"{item.number}." if item.number else ""
