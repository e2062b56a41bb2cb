"""When two notes are one: the same words, for the same files, under the same heading."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.core.prepared import prepared
from memoryportal.judge.differences import Difference, between
from memoryportal.workspaces.models import Scope
from notes.models import Note
from notes.paths import can_meet, covers
from notes.placements import Placement


def of(
    scope: Scope, text: str, paths: Sequence[str], placement: Placement, follows: str = ""
) -> list[Note]:
    """The scope's notes, of any status, that a note with these fields would repeat."""
    return [
        note
        for note in _with_fingerprint(scope.pk, Note.fingerprint_of(text))
        # `GetUser` and `getUser` have one fingerprint if they open the text.
        if _stands_for(note, paths, placement, follows) and not between(note.text, text)
    ]


def difference(one: Note, other: Note) -> Difference:
    """A heading or a rationale is part of what a note says, if both have one."""
    beside = ((one.section, other.section), (one.rationale, other.rationale))
    doubt = any(ours and theirs and between(ours, theirs) for ours, theirs in beside)
    return max(between(one.text, other.text), Difference(doubt))


def may_absorb(survivor: Note, duplicate: Note) -> bool:
    """Whether no run would lose anything if `survivor` took the other's place."""
    ends, other_ends = survivor.expires_at, duplicate.expires_at
    outlasts = ends is None or (other_ends is not None and ends >= other_ends)
    return outlasts and covers(survivor.paths, duplicate.paths) and not duplicate.mirrors_a_file


@prepared
def _with_fingerprint(scope_id: int, fingerprint: str) -> QuerySet[Note]:
    return Note.objects.filter(scope=scope_id, fingerprint=fingerprint)


def _stands_for(note: Note, paths: Sequence[str], placement: Placement, follows: str) -> bool:
    same_heading = placement.section == note.section or not (placement.section and note.section)
    if note.dismissed and not placement.joint:
        # Other paths must be no way to bring back what a person put away.
        return same_heading and can_meet(note.paths, paths)
    if placement.instructs or placement.joint or note.joint:
        # A file may say one thing twice, and a run needs it at both places.
        return (note.file, note.position, note.follows) == (
            placement.file,
            placement.position,
            follows,
        )
    return same_heading and covers(note.paths, paths)


def require_new_text(note: Note, text: str, *, or_dismissed: bool = False) -> None:
    for twin in of(note.scope, text, note.paths, Placement.of(note), note.follows):
        if twin == note:
            continue
        if not twin.is_retired:
            raise Invalid(_("Note %(id)d already says this.") % {"id": twin.pk}, field="text")
        if or_dismissed and twin.dismissed:
            raise Invalid(_("A person put this note away. Only a person can bring it back."))
