"""Finds what memory has had already, so that a second import doubles nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from django.db.models import Q

from memoryportal.imports import matches
from memoryportal.imports.items import Item
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Scope
from notes import file_actions
from notes.models import Event, Note, NoteQuerySet, Status
from notes.placements import Placement, wording_of


class Known:
    """A text counts even if its note was merged, reworded or put away since.

    The gate would add a source for it, or let the old words in again.
    """

    def __init__(self, actor: Actor, items: Iterable[Item], *, whole_files: bool = True) -> None:
        """Only with all of a file's items can a renamed heading be told from a second one."""
        self.actor = actor
        by_scope = defaultdict(list)
        for item in items:
            by_scope[self.scope_of(item)].append(item)
        self.matches: dict[Hashable, matches.Match] = {}
        for scope, in_scope in by_scope.items():
            if scope:
                notes = scope.notes.all()
                matcher = matches.Matcher(
                    in_scope, notes if whole_files else _near(in_scope, notes)
                )
                matcher.by_words(whole_files=whole_files)
                self.matches |= matcher.matches

    def note_for(self, item: Item) -> Note | None:
        return match.note if (match := self.match_for(item)) else None

    def match_for(self, item: Item) -> matches.Match | None:
        return self.matches.get(item.identity)

    def scope_of(self, item: Item) -> Scope | None:
        """None for a personal scope that opens with its first note."""
        for scope in self.actor.scopes.values():
            project = scope.project.slug if scope.project else None
            if (scope.kind, project) == (item.scope, item.project):
                return scope
        return None


def _near(items: list[Item], notes: NoteQuerySet) -> NoteQuerySet:
    """All that a batch can match. Loading every note for each batch would be quadratic."""
    same_words = Q(fingerprint__in={Note.fingerprint_of(item.text) for item in items})
    named = {item.note for item in items if item.note}
    as_filed = Q(filed_wording__in={wording_of(item.text, item.rationale) for item in items})
    # Those that were edited, and those of version 0.1.0, are known by other words than their own.
    otherwise = Q(version__gt=1) | Q(filed_wording="") | Q(pk__in=named)
    return notes.filter(same_words | as_filed | otherwise)


def awaits_pin(note: Note, item: Item, *, in_old_form: bool = False) -> bool:
    """Whether a note that is there already should now be pinned. A person's unpinning stands."""
    return (
        item.pinned
        and not note.pinned
        and note.status in (Status.ACTIVE, Status.CHECKING)
        and (
            not file_actions.was_reworded(note)
            if in_old_form
            else note.fingerprint == Note.fingerprint_of(item.text)
        )
        and not note.events.filter(kind=Event.UNPINNED).exists()
    )


def writer_of(actor: Actor, item: Item) -> Actor:
    """What a person writes is pinned, and importing a file is not vouching for each line."""
    return actor if item.pinned else actor.as_agent()


def awaits_place(actor: Actor, match: matches.Match, item: Item) -> bool:
    """Whether the note should take the item's heading and place. A followed one has its own."""
    note, writer = match.note, writer_of(actor, item)
    if note.is_retired or note.follows or not item.placement.file:
        return False
    may_write = writer.is_person or not note.pinned
    if match.in_old_form:
        return may_write and not file_actions.was_reworded(note)
    moved = file_actions.allowed_placement(writer, note, item.placement) != Placement.of(note)
    has_new_paths = may_write and list(item.paths) != note.filed_paths
    return note.file == item.placement.file and (moved or has_new_paths)
