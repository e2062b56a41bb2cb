"""Reads that start from what the actor may see. A hidden note answers as a missing one does."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, NotFound, Outdated, Pinned
from memoryportal.workspaces.actor import Actor
from notes.models import Note, NoteEvent


def get_note(actor: Actor, note_id: int) -> Note:
    if note := Note.objects.visible_to(actor).in_detail().filter(pk=note_id).first():
        return note
    raise NotFound(
        _("There is no such note. Search for it to find its id."),
        for_people=_("There is no such note."),
    )


def referenced_note(actor: Actor, note_id: int, *, field: str) -> Note:
    try:
        return get_note(actor, note_id)
    except NotFound:
        raise Invalid(_("%(field)s names no note that you can see.") % {"field": field}) from None


def require_writer(actor: Actor, note: Note) -> None:
    """A person changes the scopes they manage; an agent any note that is not pinned."""
    actor.require_reach(note.scope_id)
    if actor.is_person:
        actor.require_manager(note.scope_id)
    elif note.pinned:
        raise Pinned(
            _(
                "A person pinned this note, so no agent can change it. If it is wrong, tell them,"
                " or post your own note with conflicts_with."
            )
        )


def require_version(note: Note, version: int | None) -> None:
    """`version` is the one that the actor read, if they name it. Call it under the lock."""
    if version not in (None, note.version):
        raise Outdated(
            _("The note has changed since you read it. Read version %(version)d and try again.")
            % {"version": note.version},
            for_people=_("The note changed since you saw it. Read it as it is now, then decide."),
            version=note.version,
        )


def history(actor: Actor, note_id: int) -> QuerySet[NoteEvent]:
    return history_of(actor, get_note(actor, note_id))


def history_of(actor: Actor, note: Note) -> QuerySet[NoteEvent]:
    events = note.events.select_related("member__user")
    return events.filter(Q(other=None) | Q(other__scope__in=list(actor.scopes)))
