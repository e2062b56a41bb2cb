"""Turns a vault's changed files into calls of the gate and the actions, one file at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Invalid, NotFound, Refusal
from memoryportal.core.text import clean_text
from memoryportal.formats import vault_layout
from memoryportal.vault import edited_files, markup, new_files, note_file
from memoryportal.vault.identity import require_mark
from memoryportal.vault.note_file import NoteFile
from memoryportal.vault.results import Outcome, Result
from memoryportal.workspaces.actor import Actor
from notes import actions, ceiling, validators
from notes.drafts import too_many_links
from notes.links import set_links
from notes.permissions import get_note

EXTRA_LIMIT = limits.OWN_PROPERTIES


@dataclass(frozen=True, kw_only=True)
class Change:
    path: str
    # None if the file was deleted.
    content: str | None = None
    # None if the file is new.
    note: int | None = None
    # The file as it was last synced, if the vault still has that.
    base: str | None = None


def syncing_as(actor: Actor, mark: str, as_person: bool | None) -> Actor:
    """Agents edit these files too, so even a person's token has their rights unless it asks."""
    actor.require_member_rights()
    require_mark(actor, mark)
    if not as_person:
        return actor.as_agent()
    actor.require_person()
    return actor


def receive(actor: Actor, change: Change, *, attempt: str) -> Result:
    """`attempt` stays the same until a sync has finished, so that a retry repeats nothing."""
    try:
        with ceiling.all_or_nothing(actor.workspace):
            return _receive(actor, change, attempt)
    except Refusal as refusal:
        return Result(Outcome.REFUSED, change.note, [refusal.message])


def receive_links(
    actor: Actor, note: int, add: Sequence[int] = (), drop: Sequence[int] = ()
) -> Result:
    try:
        set_links(actor, note, add=add, drop=drop)
    except Refusal as refusal:
        return Result(Outcome.REFUSED, note, [refusal.message])
    return Result(Outcome.EDITED, note)


def _receive(actor: Actor, change: Change, attempt: str) -> Result:
    base = None if change.base is None else note_file.parse(change.base)
    if change.content is None:
        return _archive(actor, change.note or 0, base)
    if not vault_layout.is_note(change.path):
        raise Invalid(_("This name would break links or a checkout. Rename the file."))
    if change.note is None and vault_layout.is_conflicted_copy(change.path):
        raise Invalid(str(note_file.CONFLICTED_COPY))
    if markup.conflict_line(change.content) and not markup.conflict_line(change.base or ""):
        raise Invalid(str(note_file.CONFLICT_MARKERS))
    file = note_file.parse(change.content)
    # What the portal wrote is the note's own text, whatever it looks like.
    if (base.text if base else file.is_exported and file.text) != file.text:
        file = replace(file, text=markup.without_markup(file.text).strip())
    if max(len(file.related), len(file.resources)) > limits.LINKS:
        raise too_many_links()
    # These two stay in the vault, and so reach its history without passing the gate.
    validators.place(change.path)
    clean_text(file.extra, field="front matter", limit=EXTRA_LIMIT, is_id=True)

    writer = new_files.Writer(actor, change.path, attempt)
    if change.note is None:
        result = writer.add(file)
    else:
        try:
            note = get_note(actor, change.note)
        except NotFound:
            raise Invalid(
                _(
                    "This note is no longer in the portal, or not yours to see. Delete the file."
                    " To save its text anew, put that in a file of another name."
                )
            ) from None
        result = edited_files.edit(writer, note, file, base)
    return replace(result, extra=file.extra)


def _archive(actor: Actor, note_id: int, base: NoteFile | None) -> Result:
    try:
        note = get_note(actor, note_id)
    except NotFound:
        return Result(Outcome.UNCHANGED, note_id)
    if note.is_retired:
        return Result(Outcome.UNCHANGED, note_id)
    seen = base and (base.text, base.rationale)
    if seen != tuple(map(vault_layout.with_plain_newlines, (note.text, note.rationale))):
        notice = _("The note has changed in the portal, so its file is back. Delete it again.")
        return Result(Outcome.BOTH_KEPT, note_id, [notice])
    actions.archive_note(actor, note_id)
    return Result(Outcome.ARCHIVED, note_id)
