"""Cuts a document into statements, each with as much around it as it needs to stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mean

from django.utils.translation import gettext as _

from memoryportal.core.secrets import holds_secret
from memoryportal.imports import code, cues, long_items
from memoryportal.imports.blocks import Block, Shape
from memoryportal.imports.note_text import CHECKBOX, Setting, flat, number_of
from notes.models import Joint, Note

# Items of so few words are the parts of one statement, and no statements themselves.
FRAGMENT_WORDS = 4
# Of a longer introduction, only the last sentence is repeated with each item.
LONGEST_LEAD = 160
_LINKS_ONLY = re.compile(
    r"(?:(?i:related|see also|up|tags|links):)?"
    r"(?:\[\[[^\]]+\]\]|\[[^\]]*\]\((?!\w+://)[^)]*\)|@[\w./~-]+|#[\w/-]+|[\s,·|])+"
)
_INDEX_ENTRY = re.compile(r"\[[^\]]*\]\((?!\w+://)[^)]*\.md\) *[—–-] ")
_SIGNPOSTS = re.compile(r"(?:@[^@]{1,300}?\.mdc?|\[[^\[\]]*\]\(#[^()]*\)|[\s,·|])+")
_BOLD = re.compile(r"\*\*[^*]+\*\*")
_BOILERPLATE = re.compile(r"This file provides guidance to [^\n]{0,80} in this repository\.")


@dataclass(frozen=True)
class Statement:
    line: int
    text: str = ""
    rationale: str = ""
    # Why it makes no note.
    fault: str = ""
    joint: str = ""
    section: str = ""


def of_section(blocks: Sequence[Block], setting: Setting) -> list[Statement]:
    """The statements in blocks that have no heading between them."""
    found: list[Statement] = []
    before: list[Block] = []
    count = 0  # of the statements that `before` gave
    for passage in _passages(blocks):
        opening = passage[0].text if passage[0].shape == Shape.PARAGRAPH else ""
        reason = cues.reason_in(opening) if len(passage) == 1 else ""
        if 0 < len(reason) <= Note.RATIONALE_LIMIT and count and not found[-1].fault:
            found[-count:] = [replace(each, rationale=reason) for each in found[-count:]]
            continue
        whole = flat([*before, *passage]) if count and cues.leans_on_the_last(opening) else ""
        if whole and setting.fits(whole) and not any(each.fault for each in found[-count:]):
            found[-count:] = [replace(found[-count], text=setting.around(whole))]
            before, count = [*before, *passage], 1
            continue
        statements = list(_of_passage(passage, setting))
        # What leans on the passage before it travels with that one.
        found += (
            _as_steps(statements[:1], all_of_them=True) + statements[1:] if whole else statements
        )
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
    if cues.announces(last.text) or block.shape == Shape.CODE:
        return True
    is_label = not cues.is_sentence(last.text)
    if block.shape == Shape.LIST:
        return is_label or block.line == last.end
    return is_label and bool(_BOLD.fullmatch(last.source))


def _of_passage(passage: list[Block], setting: Setting) -> Iterator[Statement]:
    *leads, body = passage
    lead, earlier = flat(leads), ""
    if len(lead) > LONGEST_LEAD or (lead and _fault(body, setting)):
        earlier, lead = _shortened(lead)
        if earlier:
            yield from _in_parts(leads[0].line, long_items.prose(setting.around(earlier)))
    statements = _of_body(passage[0].line, body, setting.led_by(lead))
    # Code, or a list that nothing else introduces, means little without what stands before it.
    leans_on_it = earlier and (body.shape == Shape.CODE or not lead)
    yield from _as_steps(statements, all_of_them=True) if leans_on_it else statements


def _shortened(lead: str) -> tuple[str, str]:
    """What becomes a statement of its own, and what is still repeated with each item."""
    earlier, last = cues.last_sentence(lead)
    return (earlier, last) if cues.announces(lead) and len(last) <= LONGEST_LEAD else (lead, "")


def _of_body(line: int, body: Block, setting: Setting) -> list[Statement]:
    if fault := _fault(body, setting):
        return [Statement(body.line, fault=fault)]
    if body.shape == Shape.LIST:
        return _of_list(body, setting)
    if body.shape == Shape.CODE and (commands := code.explained_commands(body)):
        parts = ((each.line, long_items.prose(setting.around(each.text))) for each in commands)
        return [statement for each in parts for statement in _in_parts(*each)]
    if body.shape == Shape.CODE:
        return _in_parts(line, long_items.introduced_code(setting.lead, body))
    return _in_parts(line, long_items.prose(setting.around(flat([body]))))


def _in_parts(line: int, parts: list[str]) -> list[Statement]:
    safe = long_items.before_any_secret(parts) if len(parts) > 1 else parts
    found = [Statement(line, part, joint=Joint.TEXT * bool(n)) for n, part in enumerate(safe)]
    if len(safe) < len(parts):
        fault = _("A part of it seems to hold a password, key or token. It is left out from there.")
        found.append(Statement(line, fault=fault))
    return found


def _as_steps(statements: list[Statement], *, all_of_them: bool = False) -> list[Statement]:
    """They travel together, and with `all_of_them` also with the statement before them."""
    return [
        replace(each, joint=each.joint or Joint.STEP) if number or all_of_them else each
        for number, each in enumerate(statements)
    ]


def _of_list(block: Block, setting: Setting) -> list[Statement]:
    groups: list[list[Block]] = []
    for item in block.children:
        if groups and item.shape == Shape.ITEM and cues.leans_on_the_last(flat(item.children)):
            groups[-1].append(item)
        else:
            groups.append([item])
    if not (groups and _is_one_thought(block.children, setting)):
        if groups and groups[0][0].number:
            return _as_steps([each for group in groups for each in _of_step(group, setting)])
        return [statement for group in groups for statement in _of_items(group, setting)]
    apart = []
    for group in groups:
        step = number_of(group[0]) if len(group) == 1 else ""
        apart += _of_items(group, setting.led_by(step))
    return _together(block.children, apart, setting)


def _of_step(items: list[Block], setting: Setting) -> list[Statement]:
    """A step with more nested in it. Its number stands once, before its first paragraph."""
    first, *rest = items
    if first.children and first.children[0].shape == Shape.PARAGRAPH:
        opening, *nested = first.children
        numbered = replace(opening, text=f"{number_of(first)} {flat([opening])}")
        first = replace(first, children=[numbered, *nested], number=0)
    return _of_items([first, *rest], setting)


def _is_one_thought(items: list[Block], setting: Setting) -> bool:
    """Steps in their order, or an enumeration. Other items may each change on their own."""
    if items[0].number:
        return all(len(item.children) < 2 or item.children[1].shape == Shape.CODE for item in items)
    words = mean(cues.word_count(flat([item])) for item in items)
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
    earlier, lead = "", flat([parent])
    if len(lead) > LONGEST_LEAD:
        earlier, lead = _shortened(lead)
    apart = of_section(nested, setting.led_by(lead))
    if all(each.fault for each in apart) and not cues.is_label(parent.text):
        return [*_of_passage([parent], setting), *apart]
    if earlier:
        apart = _in_parts(parent.line, long_items.prose(setting.around(earlier))) + apart
    heads_a_list = nested[0].shape == Shape.LIST and cues.is_label(parent.text) and not earlier
    # What is nested in a statement qualifies it, so one without the other would mislead.
    if not heads_a_list:
        apart = _together(first.children, apart, setting)
    return [replace(apart[0], line=first.line)] if len(apart) == 1 else apart


def _together(blocks: list[Block], apart: list[Statement], setting: Setting) -> list[Statement]:
    """One statement, unless it would not fit or one part would take the others down with it."""
    whole = flat(blocks)
    if not setting.fits(whole) or any(each.fault or holds_secret(each.text) for each in apart):
        return _as_steps(apart)
    return [Statement(blocks[0].line, setting.around(whole))]


def _holds_a_secret(text: str) -> bool:
    parts = long_items.prose(text)
    return long_items.before_any_secret(parts) != parts


def _only_points(source: str, setting: Setting) -> bool:
    if len(source) > Note.TEXT_LIMIT:
        return False
    if setting.instructs:
        return bool(_SIGNPOSTS.fullmatch(source))
    return bool(_INDEX_ENTRY.match(source) or (_LINKS_ONLY.fullmatch(source) and not setting.lead))


def _fault(block: Block, setting: Setting) -> str:
    if block.shape == Shape.TOO_DEEP:
        return _("It is nested too deeply to be read.")
    # An agent would have read all of an instruction file, so it loses none of it here.
    if block.shape == Shape.CODE and setting.instructs:
        return ""
    if block.shape == Shape.CODE and code.is_drawing(block):
        return _("It is a diagram, which a note cannot show.")
    if block.shape == Shape.CODE and not (setting.lead or setting.title or any(setting.headings)):
        return "" if code.explained_commands(block) else _("Nothing says what this code is for.")
    # With headers between them, a name and its value would no longer be seen as a secret.
    if block.shape == Shape.ROW and _holds_a_secret(block.source):
        return _("The row seems to hold a password, key or token.")
    if block.shape != Shape.PARAGRAPH:
        return ""
    if CHECKBOX.match(block.text) and not setting.instructs:
        return _("It is a to-do, not a lasting note.")
    if _only_points(block.source, setting):
        return _("It only points to another file or section.")
    if _BOILERPLATE.fullmatch(block.text):
        return _("It only describes the file.")
    return ""
