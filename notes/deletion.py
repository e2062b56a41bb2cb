"""Permanent deletion: in the web interface, or of what a person asks not to have remembered."""

import re
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from memoryportal.core.cache import RevisionCache
from memoryportal.core.errors import Forbidden
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Notification, Scope, Workspace
from notes import lifecycle
from notes.models import DeletedNote, Event, Note, NoteEvent, Source, Status
from notes.permissions import get_note, require_version


def copies_of(note: Note) -> list[Note]:
    """Retired notes that say the same, and so go with it: twins and merged paraphrases."""
    copies: list[Note] = []
    found = [note]
    while found:
        same = Q(fingerprint=note.fingerprint) | Q(merged=True, superseded_by__in=found)
        retired = Note.objects.in_detail().filter(scope=note.scope_id, status__in=Note.RETIRED)
        found = list(retired.filter(same).exclude(pk__in=[n.pk for n in (note, *copies)]))
        copies += found
    return copies


def delete_permanently(actor: Actor, note_id: int, *, version: int | None = None) -> None:
    if actor.client:
        raise Forbidden(_("Only a person can do this. Ask them to do it in the portal."))
    with changing(actor.workspace):
        note = get_note(actor, note_id)
        actor.require_manager(note.scope_id)
        require_version(note, version)
        erase(actor, note)
    leave_no_trace()


def erase(actor: Actor, note: Note) -> None:
    """It checks no right. Call it inside `changing`, and `leave_no_trace` after the commit."""
    for doomed in (*copies_of(note), note):
        _erase(actor, doomed)
    _begin_epoch(actor.workspace)


def erase_scopes(workspace: Workspace, scopes: Iterable[Scope]) -> None:
    """All their notes. Call it inside `changing`, and `leave_no_trace` after the commit."""
    notes = Note.objects.in_detail().filter(scope__in=scopes)
    # Read one by one, since erasing one note can change another.
    while note := notes.first():
        _erase(None, note, from_others=False)
    _begin_epoch(workspace)


def leave_no_trace() -> None:
    """In this process and the database's files. Other processes follow: see `server.deletions`."""
    RevisionCache.clear_all()
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            # The write-ahead log still holds the pages as they were.
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def is_distinctive(note: Note) -> bool:
    """Whether finding these words elsewhere means that they came from there. "api" does not."""
    text = note.text
    words = text.rstrip(".").split()
    is_a_value = len(text) >= 8 and any(c.isdigit() or c == "@" or c > "\u2e7f" for c in text)
    # A personal note may be one telling word, and is looked for only in its owner's own texts.
    return len(words) >= 3 or is_a_value or len(text) >= (8 if note.scope.is_personal else 20)


def erase_from(rows: QuerySet[Any], field: str, note: Note) -> None:
    """Cut the note's words out of other stored text that repeats them, and keep the rest."""
    words = r"\s+".join(map(re.escape, note.text.rstrip(".").split() or [note.text]))
    if is_distinctive(note):
        mention = re.compile(rf"(?<![A-Za-z0-9]){words}(?![A-Za-z0-9])", re.IGNORECASE)
    else:
        # Only where they are a sentence of their own.
        mention = re.compile(rf"(?:^|(?<=[.!?:] )){words}(?=[.!?]?$|[.!?] )", re.I | re.M)
    for pk, text in list(rows.exclude(**{field: ""}).values_list("pk", field)):
        if mention.search(text):
            rows.filter(pk=pk).update(**{field: mention.sub("…", text)})


def _begin_epoch(workspace: Workspace) -> None:
    Workspace.objects.filter(pk=workspace.pk).update(epoch=uuid4())


def _erase(actor: Actor | None, note: Note, *, from_others: bool = True) -> None:
    # Runs record their entries without the workspace's lock. This makes them wait.
    Note.objects.select_for_update().get(pk=note.pk)
    # Announced as leaving, so that whatever it held back is let go.
    note.status = Status.ARCHIVED
    lifecycle.save(note, Event.DELETED, actor=actor)
    if from_others:
        erase_from(Source.objects.filter(note__scope=note.scope_id), "quote", note)
        erase_from(NoteEvent.objects.filter(note__scope=note.scope_id), "earlier_text", note)
    if note.scope.is_hidden_from_some:
        # With `other` gone, these entries would show to people who never could see this note.
        elsewhere = NoteEvent.objects.filter(other=note, note__scope__owner=None)
        elsewhere.exclude(note__scope=note.scope_id).delete()
    Notification.objects.filter(note_id=note.pk).delete()
    DeletedNote.objects.create(id=note.pk, scope_id=note.scope_id)
    note.delete()
