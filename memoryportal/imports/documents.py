"""Reads one Markdown file of another tool: an instruction file, a rule, a memory or a page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from memoryportal.client.recall.entries import marks_of
from memoryportal.core import limits
from memoryportal.core.errors import Refusal
from memoryportal.core.unicode import normalized
from memoryportal.imports import blocks, cues, statements
from memoryportal.imports.blocks import Block, Shape
from memoryportal.imports.items import Item, Skipped
from memoryportal.imports.note_text import Setting
from memoryportal.imports.properties import Properties, split_properties
from memoryportal.imports.reach import INSTRUCTION_FILE, Reach, of_file
from memoryportal.imports.statements import Statement
from memoryportal.vault import markup
from memoryportal.workspaces.models import ScopeKind
from notes.models import Kind
from notes.paths import clean_globs
from notes.placements import Placement

# By the `type` of Claude Code's memories and of vault pages. Other kinds are left to the model.
KINDS = {"feedback": Kind.RULE, "reference": Kind.REFERENCE, "decision": Kind.DECISION}
OVER = {"superseded", "reversed", "archived", "deprecated"}
LONGEST_TITLE = 100
SHORTEST_STATEMENT = 4
MOST_MARKS = 100

# What `memoryctl install` writes.
_OUR_FILE = "<!-- Written by memoryctl"
_OUR_SECTION = re.compile(
    r"^[ \t]*<!-- memoryportal:begin -->.*?(?:<!-- memoryportal:end -->|\Z)", re.S | re.M
)
_PLACEHOLDER = re.compile(r"\{\{(?:date|time|title)|<%")


def read(file: str, text: str, reach: Reach | None = None) -> Iterator[Item | Skipped]:
    path = PurePosixPath(file)
    properties, body = split_properties(text.replace("\xa0", " "))
    reach = reach or of_file(file, properties)
    if reason := _reason_to_pass_over(properties, body):
        yield Skipped(file, None, reason)
        return
    try:
        paths = clean_globs(reach.paths)
    except Refusal as refusal:
        yield Skipped(file, None, refusal.message, unread=True)
        return
    if section := _OUR_SECTION.search(body):
        line = body.count("\n", 0, section.start()) + 1
        yield Skipped(file, line, _("It is the section that memoryctl installed."))
    body = markup.without_markup(blocks.blank_out(_OUR_SECTION, body))

    body, overlong = _without_overlong_lines(body)
    for line in overlong:
        reason = _("The line has more than %(limit)d characters.") % {"limit": limits.IMPORT_LINE}
        yield Skipped(file, line, reason)

    is_private = path.name.lower().endswith(".local.md") or properties.text("type") == "user"
    found = list(_statements(blocks.parse(body), _setting(path, properties, reach)))
    marks, position = _line_marks(text, body, {statement.line for statement in found}), 0
    for statement in found:
        if statement.fault:
            yield Skipped(file, statement.line, statement.fault)
            continue
        yield Item(
            file=file,
            line=statement.line,
            text=normalized("NFC", statement.text),
            rationale=normalized("NFC", statement.rationale),
            kind=KINDS.get(properties.text("type"), ""),
            scope=ScopeKind.PERSONAL if is_private else None,
            paths=paths,
            placement=Placement(
                file=file,
                position=position,
                section=normalized("NFC", statement.section),
                joint=str(statement.joint),
                instructs=reach.instructs,
                line_marks=marks[statement.line],
            ),
        )
        position += 1


def _without_overlong_lines(body: str) -> tuple[str, list[int]]:
    """Such a line is embedded data, not prose."""
    lines = body.split("\n")
    overlong = [number for number, line in enumerate(lines, 1) if len(line) > limits.IMPORT_LINE]
    return "\n".join(line * (len(line) <= limits.IMPORT_LINE) for line in lines), overlong


def _line_marks(text: str, body: str, starts: set[int]) -> dict[int, str]:
    """For each line on which a statement starts, the marks of the lines up to the next."""
    written, kept = text.split("\n"), body.split("\n")
    marks = {}
    for start, end in pairwise([*sorted(starts), len(kept) + 1]):
        numbers = (n for n in range(start, end - 1) if kept[n].strip()[:1] not in ("", "#"))
        lines = [written[n] for n in (start - 1, *numbers) if n < len(written)]
        marks[start] = " ".join(marks_of(lines[:MOST_MARKS]))
    return marks


def _reason_to_pass_over(properties: Properties, body: str) -> str:
    if re.search(f"^{_OUR_FILE}", body, re.M):
        return _("Memory Portal generated this file.")
    if properties.text("type") in ("log", "run-report"):
        return _("It is a log, not lasting knowledge.")
    if properties.text("status").lower() in OVER:
        return _("Its status says that it no longer holds.")
    if _PLACEHOLDER.search(properties.source):
        return _("It is a template.")
    return ""


def _setting(path: PurePosixPath, properties: Properties, reach: Reach) -> Setting:
    titles = [properties.text("title"), properties.text("name")]
    if path.suffix == ".mdc":
        titles += [properties.text("description")]
    if path.suffix == ".mdc" or not INSTRUCTION_FILE.fullmatch(path.name.lower()):
        titles += [path.stem]
    title = next((title for title in titles if 0 < len(title) <= LONGEST_TITLE), "")
    if " " not in title:
        title = re.sub(r"^\d+[-_]|[-_]", " ", title).strip()
    return Setting(title=cues.subject_of(title), instructs=reach.instructs)


def _statements(document: list[Block], setting: Setting) -> Iterator[Statement]:
    headings = [block for block in document if block.shape == Shape.HEADING]
    is_titled = [heading.number for heading in headings].count(1) == 1 and headings[0].number == 1
    if is_titled and len(document) > 1 and (title := cues.subject_of(headings[0].text)):
        setting = replace(setting, title=title)

    # The rank and the subject of each heading that is open.
    above: list[tuple[float, str]] = []
    for heading, section, has_subsections in _sections(document):
        if heading:
            above = [(rank, subject) for rank, subject in above if rank < heading.number]
            if not section and not has_subsections:
                yield _lone_heading(heading, replace(setting, headings=_subjects(above)))
            if not (is_titled and heading is headings[0]):
                above.append((heading.number, cues.undecorated(heading.text)))
        here = replace(setting, headings=_subjects(above))
        if heading and has_subsections and section and _announces(section[-1]):
            # "Never do any of these:" belongs to every subsection below it.
            earlier, lead = cues.last_sentence(section[-1].text)
            section = [*section[:-1], *[replace(section[-1], text=earlier)] * bool(earlier)]
            if cues.word_count(lead) > 1 or not cues.leans_on_the_last(lead):
                above.append((heading.number + 0.5, cues.subject_of(lead)))
        for statement in statements.of_section(section, here):
            yield replace(statement, section=here.section)


def _sections(document: list[Block]) -> Iterator[tuple[Block | None, list[Block], bool]]:
    """Each heading, the blocks up to the next one, and whether that is of lower rank."""
    heading: Block | None = None
    section: list[Block] = []
    for block in document:
        if block.shape == Shape.HEADING:
            yield heading, section, bool(heading and block.number > heading.number)
            heading, section = block, []
        else:
            section.append(block)
    yield heading, section, False


def _announces(block: Block) -> bool:
    return block.shape == Shape.PARAGRAPH and cues.announces(block.text)


def _subjects(above: list[tuple[float, str]]) -> tuple[str, ...]:
    return tuple(subject for _rank, subject in above)


def _lone_heading(heading: Block, setting: Setting) -> Statement:
    if cues.word_count(heading.text) < SHORTEST_STATEMENT:
        return Statement(heading.line, fault=_("It is a heading with nothing under it."))
    return Statement(heading.line, setting.around(heading.text), section=setting.section)
