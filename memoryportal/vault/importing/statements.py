"""Cuts a document into statements, each with as much around it as it needs to stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mean

from django.utils.translation import gettext as _

from memoryportal.core.secrets import holds_secret
from memoryportal.vault.importing import code, wording
from memoryportal.vault.importing.blocks import Block, Shape
from memoryportal.vault.importing.composing import CHECKBOX, Setting, flat, number_of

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
_BOILERPLATE = re.compile(r"This file provides guidance to [^\n]{0,80} in this repository\.")


@dataclass(frozen=True)
class Statement:
    line: int
    text: str = ""
    rationale: str = ""
    # Why it makes no note.
    fault: str = ""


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
        whole = flat([*before, *passage]) if count and wording.refers_back(opening) else ""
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
    lead = flat(leads)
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
        yield Statement(passage[0].line, setting.around(flat([body])))


def _of_list(block: Block, setting: Setting) -> list[Statement]:
    groups: list[list[Block]] = []
    for item in block.children:
        if groups and item.shape == Shape.ITEM and wording.refers_back(flat(item.children)):
            groups[-1].append(item)
        else:
            groups.append([item])
    if not (groups and _is_one_thought(block.children, setting)):
        return [statement for group in groups for statement in _of_items(group, setting)]
    apart = []
    for group in groups:
        step = number_of(group[0]) if len(group) == 1 else ""
        apart += _of_items(group, setting.led_by(step))
    return _together(block.children, apart, setting)


def _is_one_thought(items: list[Block], setting: Setting) -> bool:
    """Steps in their order, or an enumeration. Other items may each change on their own."""
    if items[0].number:
        return all(len(item.children) < 2 or item.children[1].shape == Shape.CODE for item in items)
    words = mean(wording.word_count(flat([item])) for item in items)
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
    apart = of_section(nested, setting.led_by(flat([parent])))
    if all(each.fault for each in apart) and not wording.is_label(parent.text):
        return [*_of_passage([parent], setting), *apart]
    heads_a_list = nested[0].shape == Shape.LIST and wording.is_label(parent.text)
    # What is nested in a statement qualifies it, so one without the other would mislead.
    if not heads_a_list:
        apart = _together(first.children, apart, setting)
    return [replace(apart[0], line=first.line)] if len(apart) == 1 else apart


def _together(blocks: list[Block], apart: list[Statement], setting: Setting) -> list[Statement]:
    """One statement, unless it would not fit or one part would take the others down with it."""
    whole = flat(blocks)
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
    # With headers between them, a name and its value would no longer be seen as a secret.
    if block.shape == Shape.ROW and holds_secret(block.source):
        return _("The row seems to hold a password, key or token.")
    if block.shape != Shape.PARAGRAPH:
        return ""
    if CHECKBOX.match(block.text) and not setting.instructs:
        return _("It is a to-do, not a lasting note.")
    if _INDEX_ENTRY.match(block.source) or (
        _LINKS_ONLY.fullmatch(block.source) and not setting.lead
    ):
        return _("It only points to another file or section.")
    if _BOILERPLATE.fullmatch(block.text):
        return _("It only describes the file.")
    return ""
