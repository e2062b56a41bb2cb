"""Cuts a document into statements, each with as much around it as it needs to stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mean

from django.utils.translation import gettext as _

from memoryportal.core.secrets import holds_secret
from memoryportal.vault.importing import code, wording
from memoryportal.vault.importing.blocks import Block, Shape
from notes.models import Note

# Items of so few words are the parts of one statement, and no statements themselves.
FRAGMENT_WORDS = 4
# Of a longer introduction, only the last sentence is repeated with each item.
LONGEST_LEAD = 160
_LINKS_ONLY = re.compile(
    r"(?:(?i:related|see also|up|tags|links):)?"
    r"(?:\[\[[^\]]+\]\]|\[[^\]]*\]\((?!\w+://)[^)]*\)|@[\w./~-]+|#[\w/-]+|[\s,·|])+"
)
_INDEX_ENTRY = re.compile(r"\[[^\]]*\]\((?!\w+://)[^)]*\.md\) *[—–-] ")
_BOLD = re.compile(r"\*\*[^*]+\*\*")
_CHECKBOX = re.compile(r"\[[ xX]\] +")
_BOILERPLATE = re.compile(r"This file provides guidance to [^\n]{0,80} in this repository\.")


@dataclass(frozen=True)
class Statement:
    line: int
    text: str = ""
    rationale: str = ""
    # Why it makes no note.
    fault: str = ""


@dataclass(frozen=True)
class Setting:
    """All that stands above a statement."""

    title: str = ""
    headings: tuple[str, ...] = ()
    lead: str = ""
    # Says which files it applies to.
    ending: str = ""
    # In an instruction file a checklist is a set of rules. Elsewhere it is work to do.
    instructs: bool = True

    def led_by(self, lead: str) -> "Setting":
        return replace(self, lead=wording.under(self.lead, lead))

    def around(self, text: str) -> str:
        """The document's title is the one part that gives way when room is short."""
        whole = self._with((self.title, *self.headings), text)
        crowded = len(whole) > Note.TEXT_LIMIT and any(self.headings)
        return self._with(self.headings, text) if crowded else whole

    def fits(self, text: str) -> bool:
        return len(self.around(text)) <= Note.TEXT_LIMIT

    def _with(self, headings: Sequence[str], text: str) -> str:
        path = " › ".join(dict.fromkeys(filter(None, headings)))
        return f"{wording.under(path, wording.under(self.lead, text))} {self.ending}".strip()


def of_section(blocks: Sequence[Block], setting: Setting) -> list[Statement]:
    """The statements in blocks that have no heading between them."""
    found: list[Statement] = []
    before: list[Block] = []
    count = 0  # of the statements that `before` gave
    for passage in _passages(blocks):
        opening = passage[0].text if passage[0].shape == Shape.PARAGRAPH else ""
        reason = wording.reason_in(opening) if len(passage) == 1 else ""
        if reason and count and not found[-1].fault:
            found[-count:] = [replace(each, rationale=reason) for each in found[-count:]]
            continue
        whole = _flat([*before, *passage]) if count and wording.refers_back(opening) else ""
        if whole and setting.fits(whole) and not any(each.fault for each in found[-count:]):
            found[-count:] = [replace(found[-count], text=setting.around(whole))]
            before, count = [*before, *passage], 1
            continue
        statements = list(_of_passage(passage, setting))
        found += statements
        before, count = passage, len(statements)
    return found


def _passages(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Each block alone, or with the paragraph that introduces it."""
    passage: list[Block] = []
    for block in blocks:
        if passage and not _goes_on(passage[-1], block):
            yield passage
            passage = []
        passage.append(block)
    if passage:
        yield passage


def _goes_on(last: Block, block: Block) -> bool:
    if last.shape != Shape.PARAGRAPH:
        return False
    if wording.announces(last.text) or block.shape == Shape.CODE:
        return True
    is_label = not wording.is_sentence(last.text)
    if block.shape == Shape.LIST:
        return is_label or block.line == last.end
    return is_label and bool(_BOLD.fullmatch(last.source))


def _of_passage(passage: list[Block], setting: Setting) -> Iterator[Statement]:
    *leads, body = passage
    lead = _flat(leads)
    if len(lead) > LONGEST_LEAD or (lead and _fault(body, setting)):
        earlier, lead = wording.last_sentence(lead) if wording.announces(lead) else (lead, "")
        if earlier:
            yield Statement(leads[0].line, setting.around(earlier))
    setting = setting.led_by(lead)
    if fault := _fault(body, setting):
        yield Statement(body.line, fault=fault)
    elif body.shape == Shape.LIST:
        yield from _of_list(body, setting)
    elif body.shape == Shape.CODE and (commands := code.explained_commands(body)):
        yield from (Statement(each.line, setting.around(each.text)) for each in commands)
    else:
        yield Statement(passage[0].line, setting.around(_flat([body])))


def _of_list(block: Block, setting: Setting) -> list[Statement]:
    groups: list[list[Block]] = []
    for item in block.children:
        if groups and item.shape == Shape.ITEM and wording.refers_back(_flat(item.children)):
            groups[-1].append(item)
        else:
            groups.append([item])
    if not (groups and _is_one_thought(block.children, setting)):
        return [statement for group in groups for statement in _of_items(group, setting)]
    apart = [
        statement
        for group in groups
        for statement in _of_items(
            group, setting.led_by(_number(group[0]) if len(group) == 1 else "")
        )
    ]
    return _together(block.children, apart, setting)


def _is_one_thought(items: list[Block], setting: Setting) -> bool:
    """Steps in their order, or an enumeration. Other items may each change on their own."""
    if items[0].number:
        return all(len(item.children) < 2 or item.children[1].shape == Shape.CODE for item in items)
    words = mean(wording.word_count(_flat([item])) for item in items)
    return bool(setting.lead) and items[0].shape == Shape.ITEM and words <= FRAGMENT_WORDS


def _of_items(items: list[Block], setting: Setting) -> list[Statement]:
    """A row, or an item with what is nested in it, and the examples that follow."""
    first = items[0]
    if len(items) > 1:
        apart = [statement for item in items for statement in _of_items([item], setting)]
        return _together(items, apart, setting)
    if first.shape != Shape.ITEM:
        return list(_of_passage(items, setting))
    if len(first.children) < 2 or first.children[0].shape != Shape.PARAGRAPH:
        return of_section(first.children, setting)
    parent, *nested = first.children
    apart = of_section(nested, setting.led_by(_flat([parent])))
    if all(each.fault for each in apart) and not wording.is_label(parent.text):
        return [*_of_passage([parent], setting), *apart]
    heads_a_list = nested[0].shape == Shape.LIST and wording.is_label(parent.text)
    # What is nested in a statement qualifies it, so one without the other would mislead.
    if not heads_a_list:
        apart = _together(first.children, apart, setting)
    return [replace(apart[0], line=first.line)] if len(apart) == 1 else apart


def _together(blocks: list[Block], apart: list[Statement], setting: Setting) -> list[Statement]:
    """One statement, unless it would not fit or one part would take the others down with it."""
    whole = _flat(blocks)
    if not setting.fits(whole) or any(each.fault or holds_secret(each.text) for each in apart):
        return apart
    return [Statement(blocks[0].line, setting.around(whole))]


def _fault(block: Block, setting: Setting) -> str:
    if block.shape == Shape.TOO_DEEP:
        return _("It is nested too deeply to be read.")
    if block.shape == Shape.CODE and code.is_drawing(block):
        return _("It is a diagram, which a note cannot show.")
    if block.shape == Shape.CODE and not (setting.lead or setting.title or any(setting.headings)):
        return "" if code.explained_commands(block) else _("Nothing says what this code is for.")
    if block.shape != Shape.PARAGRAPH:
        return ""
    if _CHECKBOX.match(block.text) and not setting.instructs:
        return _("It is a to-do, not a lasting note.")
    if _INDEX_ENTRY.match(block.source) or (
        _LINKS_ONLY.fullmatch(block.source) and not setting.lead
    ):
        return _("It only points to another file or section.")
    if _BOILERPLATE.fullmatch(block.text):
        return _("It only describes the file.")
    return ""


def _flat(blocks: Sequence[Block]) -> str:
    """Blocks as one run of text."""
    text = ""
    for block in blocks:
        if block.shape == Shape.CODE:
            text = wording.under(text, code.as_text(block))
        elif block.shape == Shape.LIST:
            text = wording.under(text, _flat(block.children))
        elif block.shape == Shape.ITEM:
            text = wording.in_a_row([text, wording.under(_number(block), _flat(block.children))])
        else:
            box = _CHECKBOX.match(block.text)
            text = wording.in_a_row([text, block.text[box.end() if box else 0 :]])
    return text


def _number(item: Block) -> str:
    return f"{item.number}." if item.number else ""
