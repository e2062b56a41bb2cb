"""Each change to an existing note: one function, called by every entrance."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from types import EllipsisType

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from notes import ceiling, holds, lifecycle, validators
from notes.duplicates import require_new_text
from notes.ends import stated_end
from notes.gate import choose_topic
from notes.models import Embedding, Event, FiledBy, Note, Source, Status
from notes.paths import clean_globs
from notes.permissions import get_note, require_version, require_writer


@dataclass(frozen=True, kw_only=True)
class Edit:
    """None leaves a field as it is, but takes the end away."""

    text: str | None = None
    kind: str | None = None
    rationale: str | None = None
    topic: str | None = None
    version: int | None = None
    paths: Sequence[str] | None = None
    expires_at: datetime | str | EllipsisType | None = ...


def edit_note(actor: Actor, note_id: int, edit: Edit) -> Note:
    only_files = bool(edit.topic) and edit == Edit(topic=edit.topic, version=edit.version)
    with _writing(actor, note_id, edit.version, only_files=only_files) as note:
        _require_in_use(note)
        moved = bool(edit.topic) and _move(actor, note, edit.topic or "")
        if any([_change_reach(actor, note, edit), _rewrite(actor, note, edit), moved]):
            note.version += 1
            note.save(update_fields=["version"])
    return note


def file_under(actor: Actor, note_id: int, *, topic: str, version: int | None = None) -> Note:
    return edit_note(actor, note_id, Edit(topic=topic, version=version))


def archive_note(actor: Actor, note_id: int, *, version: int | None = None) -> Note:
    with _writing(actor, note_id, version) as note:
        if not note.is_retired:
            lifecycle.archive(note, actor=actor, dismissed=actor.is_person)
    return note


def restore_note(
    actor: Actor,
    note_id: int,
    *,
    expires_at: datetime | str | None = None,
    version: int | None = None,
) -> Note:
    """To the status that it had. If its end has passed, with the end given here, or with none."""
    with _by_hand(actor, note_id, version) as note:
        if note.is_retired:
            require_new_text(note, note.text)
            if (end := validators.end(expires_at)) or note.has_ended:
                lifecycle.set_end(note, end, actor=actor)
            note.superseded_by, note.merged, note.dismissed = None, False, False
            note.kept_apart = True
            _bring_back(actor, note, Event.RESTORED, holds.returning_status(note))
    return note


def shelve_note(actor: Actor, note_id: int) -> None:
    """Archive it along with its project."""
    with _by_hand(actor, note_id, None) as note:
        if not note.is_retired:
            lifecycle.shelve(note, actor=actor)


def unshelve_note(actor: Actor, note_id: int) -> None:
    """Bring it back along with its project, unless it has ended meanwhile."""
    with _by_hand(actor, note_id, None) as note:
        if note.is_retired and not note.has_ended:
            _bring_back(actor, note, Event.RESTORED, holds.returning_status(note))


def approve_note(actor: Actor, note_id: int, *, version: int | None = None) -> Note:
    """Make a stale note active again."""
    with _by_hand(actor, note_id, version) as note:
        _require_in_use(note)
        if note.status == Status.STALE:
            _bring_back(actor, note, Event.APPROVED, holds.entry_status(note))
    return note


def release_note(actor: Actor, note_id: int, *, version: int | None = None) -> Note:
    """Let a checking note into runs now. It is still checked when the model gets to it."""
    with _by_hand(actor, note_id, version) as note:
        if note.status not in (Status.CHECKING, Status.ACTIVE):
            raise Invalid(_("Only a note that is being checked can be released."))
        if note.status == Status.CHECKING:
            note.status = Status.ACTIVE
            lifecycle.save(note, Event.RELEASED, actor=actor)
    return note


def pin_note(actor: Actor, note_id: int, *, version: int | None = None) -> Note:
    with _by_hand(actor, note_id, version) as note:
        _require_in_use(note)
        if not note.pinned_by_hand:
            ceiling.require_room_for(note)
            lifecycle.pin_by_hand(note, Event.PINNED, actor=actor)
    return note


def unpin_note(actor: Actor, note_id: int, *, version: int | None = None) -> Note:
    with _by_hand(actor, note_id, version) as note:
        if note.pinned:
            note.pinned = note.dictated = False
            lifecycle.save(note, Event.UNPINNED, actor=actor)
    return note


def confirm_note(actor: Actor, note_id: int, *, version: int | None = None) -> Note:
    with _by_hand(actor, note_id, version) as note:
        if not note.confirmed:
            note.confirmed = True
            lifecycle.save(note, Event.CONFIRMED, actor=actor)
    return note


def remove_quotes(actor: Actor, note_id: int) -> None:
    """Takes the person's own words off a note, and off those that were merged with it."""
    actor.require_person()
    with changing(actor.workspace):
        note = get_note(actor, note_id)
        actor.require_reach(note.scope_id)
        merged = Q(via=note) | Q(note__merged=True, note__superseded_by=note)
        Source.objects.filter(Q(note=note) | merged, member=actor.member).update(quote="")


@contextmanager
def _writing(
    actor: Actor, note_id: int, version: int | None, *, only_files: bool = False
) -> Iterator[Note]:
    actor.require_member_rights()
    with ceiling.admitting(actor.workspace):
        note = get_note(actor, note_id)
        actor.require_reach(note.scope_id)
        # An agent may file even a pinned note, as long as nobody has.
        if actor.is_person or not (only_files and note.filed_by == FiledBy.NOBODY):
            require_writer(actor, note)
        require_version(note, version)
        yield note


@contextmanager
def _by_hand(actor: Actor, note_id: int, version: int | None) -> Iterator[Note]:
    with ceiling.admitting(actor.workspace):
        note = get_note(actor, note_id)
        actor.require_manager(note.scope_id)
        require_version(note, version)
        yield note


def _move(actor: Actor, note: Note, name: str) -> bool:
    earlier = note.topic
    topic, filed_by = choose_topic(actor, note.scope, validators.topic_name(name))
    if topic == earlier and (note.filed_by == FiledBy.PERSON or not actor.is_person):
        return False
    note.topic, note.filed_by = topic, filed_by
    if topic == earlier:
        note.save(update_fields=["filed_by"])
        return False
    lifecycle.save(note, Event.MOVED, actor=actor, earlier_topic=earlier.name)
    return True


def _rewrite(actor: Actor, note: Note, edit: Edit) -> bool:
    earlier = {}
    if edit.text is not None and (text := validators.text(edit.text)) != note.text:
        require_new_text(note, text, or_dismissed=not actor.is_person)
        earlier["earlier_text"] = note.text
        note.set_text(text)
        note.kept_apart, note.line_marks = False, ""
        note.supersedes.update(merged=False)  # they said what it no longer says
        Embedding.objects.filter(note=note).delete()
    if kind := validators.kind(edit.kind or ""):
        if kind != note.kind:
            earlier["earlier_kind"] = note.kind
        note.kind, note.kind_stated = kind, True
        note.save(update_fields=["kind_stated"])
    if (
        edit.rationale is not None
        and (why := validators.rationale(edit.rationale)) != note.rationale
    ):
        earlier["earlier_rationale"] = note.rationale
        note.rationale, note.line_marks = why, ""
    if not earlier:
        return False

    _take_authorship(actor, note)
    event = Event.EDITED if "earlier_text" in earlier else Event.AMENDED
    lifecycle.save(note, event, actor=actor, **earlier)
    return True


def _change_reach(actor: Actor, note: Note, edit: Edit) -> bool:
    """Which files the note applies to, and until when."""
    earlier_paths, earlier_end = note.paths, note.expires_at
    paths = earlier_paths if edit.paths is None else clean_globs(edit.paths)
    end = earlier_end if edit.expires_at is ... else validators.moment(edit.expires_at)
    if end == earlier_end and edit.text is not None and not note.file:
        end = _end_after_rewording(note, validators.text(edit.text))
    if (paths, end) == (earlier_paths, earlier_end):
        return False
    _take_authorship(actor, note)
    if paths != earlier_paths:
        note.paths, note.line_marks = paths, ""
        if edit.text is None or validators.text(edit.text) == note.text:
            require_new_text(note, note.text, or_dismissed=not actor.is_person)
        lifecycle.save(note, Event.PATHS_SET, actor=actor, earlier_paths=earlier_paths)
    if end != earlier_end:
        lifecycle.set_end(note, validators.end(end), actor=actor)
    return True


def _end_after_rewording(note: Note, text: str) -> datetime | None:
    """An end follows the words that set it. One that was set or taken away by itself stays."""
    said = stated_end(note.workspace, note.text, note.written_at)
    if said != note.expires_at or said == stated_end(note.workspace, text, note.written_at):
        return note.expires_at
    return stated_end(note.workspace, text)


def _take_authorship(actor: Actor, note: Note) -> None:
    """A person's edit pins the note. An agent's makes it provisional, and it is checked again."""
    if actor.is_person:
        ceiling.require_room_for(note)
        if not note.pinned_by_hand:
            lifecycle.pin_by_hand(note, Event.PINNED, actor=actor)
        note.by_agent = False
    else:
        note.by_agent, note.confirmed = True, False
        note.status = holds.status_after_edit(note)


def _bring_back(actor: Actor, note: Note, event: Event, status: Status) -> None:
    if status in Note.COUNTED:
        ceiling.require_room_for(note)
        note.fresh_at = timezone.now()
    note.status = status
    lifecycle.save(note, event, actor=actor)


def _require_in_use(note: Note) -> None:
    if note.is_retired:
        raise Invalid(
            _("This note is archived or superseded. A person can restore it first."),
            for_people=_("This note is archived or superseded. Restore it first."),
        )
