"""An edited file meets its note. Only what differs from the last-synced file counts as an edit."""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from memoryportal.core.errors import Forbidden, Invalid
from memoryportal.formats.vault_layout import with_plain_newlines
from memoryportal.vault.new_files import Writer
from memoryportal.vault.note_file import NoteFile, written
from memoryportal.vault.results import Outcome, Result
from memoryportal.workspaces.actor import Actor
from notes import actions, sharing, validators
from notes.links import set_resources
from notes.models import Note, Status
from notes.permissions import require_writer

WORDING = ("text", "kind", "topic", "rationale", "paths", "expires_at")


def edit(writer: Writer, note: Note, file: NoteFile, base: NoteFile | None) -> Result:
    now = _as_file(note)
    # Without a base nothing tells which side is newer: both texts stay, and the portal's fields.
    base = base or replace(_completed(file, now), text="", status="")
    file = _completed(file, base)
    edits = {
        name: getattr(file, name)
        for name in (*WORDING, "pinned", "scope", "project")
        if getattr(file, name) not in (getattr(base, name), getattr(now, name))
    }
    reworded_there = now.text != base.text
    if reworded_there and "text" in edits and note.events.filter(earlier_text=file.text).exists():
        notice = _("The file had an earlier wording of this note. The later one stays.")
        return Result(Outcome.UNCHANGED, note.pk, [notice])

    if note.is_retired:
        return _edit_retired(writer, note, file, base, edits)
    if "text" in edits and note.pinned and not writer.actor.is_person:
        return _dispute(writer, note, file)
    if "text" in edits and reworded_there:
        other = writer.submit(file, beside=note).note
        notice = _("It was reworded in the portal too. The file's wording is now note %(id)d.")
        return Result(Outcome.BOTH_KEPT, note.pk, [notice % {"id": other.pk}])

    result = _apply(writer.actor, note, file, base, edits)
    if overruled := [n for n in WORDING if n in edits and getattr(now, n) != getattr(base, n)]:
        notice = _("The portal's own change of %(fields)s is kept in the note's history.")
        return replace(result, notices=[*result.notices, notice % {"fields": ", ".join(overruled)}])
    return result


def _apply(
    actor: Actor, note: Note, file: NoteFile, base: NoteFile, edits: dict[str, Any]
) -> Result:
    link, unlink = _difference(file.related, base.related)
    attach, detach = _difference(file.resources, base.resources)
    moves = bool(edits.keys() & {"scope", "project"})
    # Before anything is written, so that a refused file changes nothing.
    if (moves or "pinned" in edits) and not actor.is_person:
        raise Forbidden(_("Only a person changes a pin or a scope, with --as-person."))
    if moves and (not note.scope.is_personal or file.scope == "personal"):
        raise Invalid(_("Only a personal note changes its scope, by being shared."))
    if link or unlink or attach or detach:
        require_writer(actor, note)
    attach = [validators.resource_key(key) for key in attach]
    actor.project(file.project)

    if wording := {name: edits[name] for name in WORDING if name in edits}:
        actions.edit_note(actor, note.pk, actions.Edit(**wording, version=note.version))
    if attach or detach:
        set_resources(actor, note.pk, add=attach, drop=detach)
    # Not only if it is among the edits: a person's rewording has just pinned the note.
    if actor.is_person and file.pinned != base.pinned:
        (actions.pin_note if file.pinned else actions.unpin_note)(actor, note.pk)

    note_id, notices = note.pk, []
    if confirms := actor.is_person and file.confirmed and not base.confirmed:
        actions.confirm_note(actor, note.pk)
    if moves and (shared := sharing.share_note(actor, note.pk, project=file.project or None)):
        note_id = shared.pk
    elif moves:
        notices.append(_("Offered for sharing. It stays personal until an admin accepts it."))
    changed = edits or confirms or link or unlink or attach or detach
    outcome = Outcome.EDITED if changed else Outcome.UNCHANGED
    return Result(outcome, note_id, notices, link=link, unlink=unlink)


def _dispute(writer: Writer, pin: Note, file: NoteFile) -> Result:
    if pin.status != Status.ACTIVE or Note.fingerprint_of(file.text) == pin.fingerprint:
        require_writer(writer.actor, pin)
    held = writer.submit(file, beside=pin, disputing=True).note
    notice = _("The note is pinned and stays. A person decides between it and note %(id)d.")
    return Result(Outcome.CONFLICT, pin.pk, [notice % {"id": held.pk}])


def _edit_retired(
    writer: Writer, note: Note, file: NoteFile, base: NoteFile, edits: dict[str, Any]
) -> Result:
    taken_from_archive = base.status in Note.RETIRED
    if taken_from_archive and writer.actor.is_person:
        note = actions.restore_note(writer.actor, note.pk)
        return replace(_apply(writer.actor, note, file, base, edits), outcome=Outcome.RESTORED)
    if taken_from_archive or "text" in edits:
        # An agent restores nothing, but may say it again unless a person has put it away.
        return writer.add(replace(file, id=None))
    if edits:
        raise Invalid(_("This note is archived or superseded. A person can restore it first."))
    return Result(Outcome.UNCHANGED, note.pk)


def _as_file(note: Note) -> NoteFile:
    return NoteFile(
        text=with_plain_newlines(note.text),
        kind=note.kind,
        topic=note.topic.name,
        scope=note.scope.kind,
        project=note.scope.project.slug if note.scope.project else "",
        pinned=note.pinned,
        confirmed=note.confirmed,
        rationale=note.rationale,
        paths=tuple(note.paths),
        expires_at=written(note.expires_at),
    )


def _completed(file: NoteFile, base: NoteFile) -> NoteFile:
    """What a file leaves unsaid stays as it was. Only one that kept its id can empty a property."""
    scope = file.scope or base.scope
    file = replace(
        file,
        text=validators.text(file.text),
        kind=validators.kind(file.kind) or base.kind,
        topic=file.topic or base.topic,
        scope=scope,
        pinned=base.pinned if file.pinned is None else file.pinned,
    )
    if file.is_exported:
        return file
    return replace(
        file,
        project=file.project or base.project * (scope == base.scope),
        rationale=file.rationale or base.rationale,
        related=file.related or base.related,
        resources=file.resources or base.resources,
        paths=file.paths or base.paths,
        expires_at=file.expires_at or base.expires_at,
    )


def _difference(now: tuple[str, ...], before: tuple[str, ...]) -> tuple[list[str], list[str]]:
    return [one for one in now if one not in before], [one for one in before if one not in now]
