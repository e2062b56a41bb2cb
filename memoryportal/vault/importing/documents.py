"""Reads one Markdown file of another tool: an instruction file, a rule, a memory or a page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from memoryportal.vault.importing import blocks, statements, wording
from memoryportal.vault.importing.blocks import Block, Shape
from memoryportal.vault.importing.composing import Setting
from memoryportal.vault.importing.items import Item, Skipped
from memoryportal.vault.importing.properties import Properties, split_properties
from memoryportal.vault.importing.statements import Statement
from memoryportal.workspaces.models import ScopeKind
from notes.models import Kind

INSTRUCTION_FILE = re.compile(
    r"(?:claude|agents|gemini)(?:\.\w+)?\.md|copilot-instructions\.md|\.cursorrules|.*\.mdc"
)
TOOL_FOLDERS = (".claude", ".cursor", ".github")
# By the `type` of Claude Code's memories and of vault pages. Other kinds are left to the model.
KINDS = {"feedback": Kind.RULE, "reference": Kind.REFERENCE, "decision": Kind.DECISION}
OVER = {"superseded", "reversed", "archived", "deprecated"}
LONGEST_TITLE = 100
SHORTEST_STATEMENT = 4

# What `memoryctl install` writes.
_OUR_FILE = "<!-- Written by memoryctl"
_OUR_SECTION = re.compile(
    r"^[ \t]*<!-- memoryportal:begin -->.*?(?:<!-- memoryportal:end -->|\Z)", re.S | re.M
)
_PLACEHOLDER = re.compile(r"\{\{(?:date|time|title)|<%")
_OBSIDIAN_COMMENT = re.compile(r"^%%[ \t]*$.*?^%%[ \t]*$", re.S | re.M)


def read(file: str, text: str) -> Iterator[Item | Skipped]:
    path = PurePosixPath(file)
    properties, body = split_properties(text.replace("\xa0", " "))
    if reason := _reason_to_pass_over(properties, body):
        yield Skipped(file, None, reason)
        return
    for section in _OUR_SECTION.finditer(body):
        line = body.count("\n", 0, section.start()) + 1
        yield Skipped(file, line, _("It is the section that memoryctl installed."))
    body = blocks.blank_out(_OBSIDIAN_COMMENT, blocks.blank_out(_OUR_SECTION, body))

    is_private = path.name.lower().endswith(".local.md") or properties.text("type") == "user"
    for statement in _statements(blocks.parse(body), _setting(path, properties)):
        if statement.fault:
            yield Skipped(file, statement.line, statement.fault)
            continue
        yield Item(
            file=file,
            line=statement.line,
            text=statement.text,
            rationale=statement.rationale,
            kind=KINDS.get(properties.text("type"), ""),
            scope=ScopeKind.PERSONAL if is_private else None,
        )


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


def _setting(path: PurePosixPath, properties: Properties) -> Setting:
    in_tool_folder = any(part in TOOL_FOLDERS for part in path.parts)
    is_named = bool(INSTRUCTION_FILE.fullmatch(path.name.lower()))
    instructs = is_named or (in_tool_folder and "memory" not in path.parts)

    titles = [properties.text("title"), properties.text("name")]
    if path.suffix == ".mdc":
        titles += [properties.text("description")]
    if path.suffix == ".mdc" or not is_named:
        titles += [path.stem]
    title = next((title for title in titles if 0 < len(title) <= LONGEST_TITLE), "")
    if " " not in title:
        title = re.sub(r"^\d+[-_]|[-_]", " ", title).strip()
    globs = _globs(path.parts[:-1] if instructs else (), properties)
    ending = f"(Applies to {', '.join(f'`{glob}`' for glob in globs)})" if globs else ""
    return Setting(title=wording.subject_of(title), ending=ending, instructs=instructs)


def _globs(parents: tuple[str, ...], properties: Properties) -> list[str]:
    """The files that a rule names, or else the folder that it lies in."""
    tool = next((n for n, part in enumerate(parents) if part in TOOL_FOLDERS), len(parents))
    folder = "".join(f"{part}/" for part in parents[:tool])
    named = properties.globs("globs") or properties.globs("paths") or properties.globs("applyTo")
    if properties.text("alwaysApply").lower() == "true" or {"*", "**", "**/*"} & set(named):
        named = []
    return [folder + glob for glob in named] or ([folder] if folder else [])


def _statements(document: list[Block], setting: Setting) -> Iterator[Statement]:
    headings = [block for block in document if block.shape == Shape.HEADING]
    is_titled = [heading.number for heading in headings].count(1) == 1 and headings[0].number == 1
    if is_titled and len(document) > 1 and (title := wording.subject_of(headings[0].text)):
        setting = replace(setting, title=title)

    # The rank and the subject of each heading that is open.
    above: list[tuple[float, str]] = []
    for heading, section, has_subsections in _sections(document):
        if heading:
            above = [(rank, subject) for rank, subject in above if rank < heading.number]
            if not section and not has_subsections:
                yield _lone_heading(heading, replace(setting, headings=_subjects(above)))
            if not (is_titled and heading is headings[0]):
                above.append((heading.number, wording.subject_of(heading.text)))
        here = replace(setting, headings=_subjects(above))
        if heading and has_subsections and section and _announces(section[-1]):
            # "Never do any of these:" belongs to every subsection below it.
            earlier, lead = wording.last_sentence(section[-1].text)
            section = [*section[:-1], *[replace(section[-1], text=earlier)] * bool(earlier)]
            if wording.word_count(lead) > 1 or not wording.refers_back(lead):
                above.append((heading.number + 0.5, wording.subject_of(lead)))
        yield from statements.of_section(section, here)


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
    return block.shape == Shape.PARAGRAPH and wording.announces(block.text)


def _subjects(above: list[tuple[float, str]]) -> tuple[str, ...]:
    return tuple(subject for _rank, subject in above)


def _lone_heading(heading: Block, setting: Setting) -> Statement:
    if wording.word_count(heading.text) < SHORTEST_STATEMENT:
        return Statement(heading.line, fault=_("It is a heading with nothing under it."))
    return Statement(heading.line, setting.around(heading.text))
