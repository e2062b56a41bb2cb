"""Decides what each file is, and hands it to its reader."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Invalid
from memoryportal.formats import vault_layout
from memoryportal.imports import documents, reach
from memoryportal.imports.items import Item, Skipped
from memoryportal.imports.properties import split_properties
from memoryportal.vault import markup, note_file
from memoryportal.vault.note_file import NoteFile
from memoryportal.workspaces.models import ScopeKind
from notes.models import Note, Status

LARGEST_FILE = limits.IMPORT_FILE
# At the top of a vault, these hold the past or raw material.
NOT_KNOWLEDGE = {"logs", "archive", "raw", "templates", "daily"}
_OPENS_AN_ITEM = re.compile(r"^[ \t>]*+(?:[-*+•] |\d{1,9}[.)] |[|#])|(?<=\n\n)\S", re.M)


def read(files: Mapping[str, str]) -> Iterator[Item | Skipped]:
    texts = {
        file: re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff")) for file, text in files.items()
    }
    unread = {file: fault for file, text in texts.items() if (fault := _why_unread(file, text))}
    readable = {file: text for file, text in texts.items() if file not in unread}
    _require_few_items(readable.values())
    exported = {file for file, text in readable.items() if _is_exported(text)}
    by_name = {PurePosixPath(file).stem: file for file in sorted(exported)}
    reaches = reach.of_files(readable)
    for file, text in texts.items():
        if file in unread:
            yield unread[file]
        elif vault_layout.is_conflicted_copy(file):
            yield Skipped(file, None, str(note_file.CONFLICTED_COPY))
        elif file in exported:
            yield _from_export(file, text, by_name)
        elif _is_set_aside(PurePosixPath(file)) and not reaches[file].instructs:
            yield Skipped(file, None, _("Its folder holds logs, templates or archived pages."))
        else:
            yield from list(documents.read(file, text, reaches[file])) or [
                Skipped(file, None, _("It holds no text to import."))
            ]


def _why_unread(file: str, text: str) -> Skipped | None:
    if len(text) > LARGEST_FILE:
        reason = _("It has more than %(limit)d characters. Split it.") % {"limit": LARGEST_FILE}
        return Skipped(file, None, reason, unread=True)
    head = text[: limits.FRONT_MATTER]
    if (
        len(text) > len(head)
        and re.match(r"---\n[\w-]+:", head)
        and not re.search("\n(---|\n)", head)
    ):
        return Skipped(
            file, 1, _("The front matter is too long, or nested too deeply."), unread=True
        )
    if line := markup.conflict_line(text):
        return Skipped(file, line, str(note_file.CONFLICT_MARKERS), unread=True)
    return None


def _require_few_items(texts: Iterable[str]) -> None:
    """By a count of what opens one, since parsing them all would take a minute."""
    openings = chain.from_iterable(map(_OPENS_AN_ITEM.finditer, texts))
    if next(islice(openings, limits.IMPORT_ITEMS, None), None):
        raise too_many_items()


def too_many_items() -> Invalid:
    return Invalid(
        _("These files hold more than %(limit)d items. Import a smaller folder.")
        % {"limit": limits.IMPORT_ITEMS}
    )


def _is_exported(text: str) -> bool:
    """Asked of the lenient reader, so that a damaged file is reported and not taken for prose."""
    properties, _body = split_properties(text)
    return properties.text("id").isdecimal() and bool(properties.text("workspace"))


def _is_set_aside(path: PurePosixPath) -> bool:
    return len(path.parts) > 1 and path.parts[0].lower() in NOT_KNOWLEDGE


def _from_export(file: str, text: str, files_by_name: Mapping[str, str]) -> Item | Skipped:
    try:
        note = note_file.parse(text)
    except Invalid as refusal:
        return Skipped(file, None, refusal.message)
    if note.scope not in ("", *ScopeKind.values):
        return Skipped(file, None, _("Its scope must be workspace, project or personal."))
    if reason := _why_not_in_use(note):
        return Skipped(file, None, reason)
    return Item(
        file=file,
        line=text.count("\n", 0, text.rfind(note.text)) + 1,
        text=note.text,
        scope=note.scope or (ScopeKind.PROJECT if note.project else ScopeKind.PERSONAL),
        project=note.project.lower(),
        kind=note.kind,
        rationale=note.rationale,
        topic=note.topic,
        pinned=bool(note.pinned),
        confirmed=bool(note.confirmed),
        unchecked=note.status == Status.CHECKING,
        resources=note.resources,
        paths=note.paths,
        expires_at=note.expires_at,
        placement=note.placement,
        links=[files_by_name[name] for name in note.related if name in files_by_name],
    )


def _why_not_in_use(note: NoteFile) -> str:
    if note.status in Note.RETIRED:
        return _("Its status says that it no longer holds.")
    if note.status == Status.CONFLICTED:
        return _("It is held in a conflict that nobody has decided.")
    return ""
