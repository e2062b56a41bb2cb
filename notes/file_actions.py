"""Changes that keep a note in line with the file that it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core.errors import Outdated
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from notes import actions, ceiling, holds, lifecycle, validators
from notes.drafts import Draft
from notes.models import Embedding, Event, Note
from notes.paths import clean_globs
from notes.permissions import get_note, require_writer
from notes.placements import Placement, wording_of


def was_reworded(note: Note) -> bool:
    """Whether it was edited in the portal since it last agreed with its file."""
    if note.filed_wording:
        return note.filed_wording != wording_of(note.text, note.rationale)
    return note.events.filter(kind=Event.EDITED).exists()


def allowed_placement(actor: Actor, note: Note, wanted: Placement) -> Placement:
    """A heading is part of what a pin says, so an agent moves a pin only up and down."""
    if note.pinned and not actor.is_person:
        wanted = replace(wanted, section=note.section, joint=wanted.joint * bool(note.joint))
        if wanted.line_marks != note.line_marks:
            # With another line's marks, a laptop would take the pin for loaded and leave it out.
            wanted = replace(wanted, line_marks="")
    as_filed = note.paths == note.filed_paths and not was_reworded(note)
    return wanted if as_filed else replace(wanted, line_marks="")


def restate(
    actor: Actor,
    seen: Note,
    draft: Draft,
    *,
    rewords: bool,
    in_old_form: bool = False,
    absorbed: Sequence[Note] = (),
) -> Note:
    """Give the note its file's place and paths, and with `rewords` its words as well."""
    actor.require_member_rights()
    text, rationale = validators.text(draft.text), validators.rationale(draft.rationale)
    paths, placement = clean_globs(draft.paths), draft.placement.cleaned()
    with ceiling.admitting(actor.workspace):
        note = _as_seen(actor, seen)
        may_write = actor.manages(note.scope_id) if actor.is_person else not note.pinned
        if in_old_form and may_write and not was_reworded(note):
            _take_new_form(actor, note, text, paths, absorbed)
        elif in_old_form:
            # Its text still has its headings.
            placement = replace(placement, section="")
        if draft.follows and not note.follows:
            ceiling.require_room(note.workspace, note.scope, follows=True)
            note.follows = validators.place(draft.follows)
        _place(actor, note, allowed_placement(actor, note, placement))
        if note.is_retired:
            _bring_back(actor, note)

        has_new_paths = may_write and paths != note.filed_paths and (rewords or not in_old_form)
        if rewords or has_new_paths:
            edit = actions.Edit(text=text, rationale=rationale) if rewords else actions.Edit()
            edit = replace(edit, paths=paths if has_new_paths else None)
            note = actions.edit_note(actor, note.pk, edit)
            note.line_marks = placement.line_marks if note.text == text else ""
        if may_write or not note.filed_wording:
            note.filed_paths = paths
        note.filed_wording = wording_of(text, rationale)
        note.save()
    return note


def shift(actor: Actor, placements: Mapping[int, Placement]) -> None:
    """Lines above these notes came or went. They say the same, so their history is silent."""
    if not placements:
        return
    actor.require_member_rights()
    with changing(actor.workspace):
        for note in Note.objects.visible_to(actor).filter(pk__in=placements):
            to = allowed_placement(actor, note, placements[note.pk].cleaned())
            Note.objects.filter(pk=note.pk).update(
                position=to.position, joint=to.joint, line_marks=to.line_marks
            )


def drop(actor: Actor, seen: Note, *, archive: bool) -> Note:
    """Its line is gone. Without `archive` it lives on as a note of its own."""
    actor.require_member_rights()
    with changing(actor.workspace):
        note = _as_seen(actor, seen)
        if archive:
            require_writer(actor, note)
            # Not dismissed, so that it returns if its line does.
            lifecycle.archive(note, actor=actor, dismissed=False)
        else:
            note.follows, note.filed_wording = "", wording_of(note.text, note.rationale)
            _place(actor, note, Placement(section=note.section))
    return note


def _as_seen(actor: Actor, seen: Note) -> Note:
    note = get_note(actor, seen.pk)
    if (note.version, note.is_retired) != (seen.version, seen.is_retired):
        raise Outdated(_("The note changed meanwhile. Run this again."), version=note.version)
    return note


def _place(actor: Actor, note: Note, placement: Placement) -> None:
    earlier = Placement.of(note)
    placement.apply_to(note)
    if (earlier.file, earlier.section) == (note.file, note.section):
        note.save()
    else:
        note.version += earlier.section != note.section
        lifecycle.save(note, Event.PLACED, actor=actor, earlier_section=earlier.section)


def _bring_back(actor: Actor, note: Note) -> None:
    require_writer(actor, note)
    ceiling.require_room_for(note)
    suspect = holds.was_ever_held(note)
    note.status, note.fresh_at = holds.entry_status(note, suspect=suspect), timezone.now()
    lifecycle.save(note, Event.RESTORED, actor=actor)


def _take_new_form(
    actor: Actor, note: Note, text: str, paths: list[str], absorbed: Sequence[Note]
) -> None:
    """Headings and paths leave the text. It means the same, so it stays in runs and confirmed."""
    earlier = note.text
    note.set_text(text)
    note.paths = note.filed_paths = paths
    note.filed_wording, note.version = wording_of(text, note.rationale), note.version + 1
    Embedding.objects.filter(note=note).delete()
    lifecycle.save(note, Event.EDITED, actor=actor, earlier_text=earlier)
    for other in (get_note(actor, each.pk) for each in absorbed):
        if not (other.is_retired or other.pinned or was_reworded(other)):
            lifecycle.supersede(other, note, actor=None, event=Event.MERGED)
