"""Finds what memory has had already, so that a second import changes nothing."""

from collections.abc import Iterable

from memoryportal.vault.importing.items import Item
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Scope
from notes.models import Event, Note, NoteEvent


class Known:
    """A text counts even if its note was merged, reworded or put away since.

    The gate would add a source for it, or let the old words in again.
    """

    def __init__(self, actor: Actor, items: Iterable[Item]) -> None:
        self.actor = actor
        wanted = {Note.fingerprint_of(item.text) for item in items}
        visible = Note.objects.visible_to(actor)
        edits = NoteEvent.objects.filter(note__in=visible, kind=Event.EDITED)
        rows = [
            (scope_id, Note.fingerprint_of(text), note_id)
            for scope_id, text, note_id in edits.values_list("note__scope", "earlier_text", "note")
        ]
        # Later rows win, so a note in use stands for its text before any other.
        for notes in (
            visible.filter(status__in=Note.RETIRED),
            visible.exclude(status__in=Note.RETIRED),
        ):
            rows += notes.values_list("scope", "fingerprint", "pk")
        ids = {(scope, mark): note_id for scope, mark, note_id in rows if mark in wanted}
        found = visible.in_bulk(ids.values())
        self.notes = {key: found[note_id] for key, note_id in ids.items() if note_id in found}

    def note_for(self, item: Item) -> Note | None:
        scope = self.scope_of(item)
        return self.notes.get((scope.pk, Note.fingerprint_of(item.text))) if scope else None

    def scope_of(self, item: Item) -> Scope | None:
        """None for a personal scope that opens with its first note."""
        for scope in self.actor.scopes.values():
            project = scope.project.slug if scope.project else None
            if (scope.kind, project) == (item.scope, item.project):
                return scope
        return None


def awaits_pin(note: Note, item: Item) -> bool:
    """Whether a note that is there already should now be pinned. A person's unpinning stands."""
    return (
        item.pinned
        and not note.pinned
        and note.status in Note.COUNTED
        and note.fingerprint == Note.fingerprint_of(item.text)
        and not note.events.filter(kind=Event.UNPINNED).exists()
    )
