"""The steps that every change of a note is made of.

They check no rights and must run inside `changing(workspace)`. Entrances use `gate` and `actions`.
"""

from datetime import datetime
from typing import Any

from django.utils import timezone

from memoryportal.background import jobs
from memoryportal.core import limits
from memoryportal.workspaces.actor import Actor
from notes.models import Event, Link, Note, NoteEvent, NoteResource, Source, Status
from notes.signals import note_saved

# After these, a run that is under way gets the note, or gets it again.
NEWS = {
    *(Event.CREATED, Event.EDITED, Event.AMENDED, Event.PATHS_SET, Event.END_SET, Event.PINNED),
    *(Event.RESTORED, Event.APPROVED, Event.CLEARED, Event.RELEASED, Event.REOPENED, Event.KEPT),
    Event.RESCOPED,
}
VOUCHING = {Event.RESTORED, Event.APPROVED, Event.RELEASED, Event.KEPT}


def unchanged(note: Note) -> Note | None:
    """Reload a note that was judged outside the lock. None if it is gone or reworded."""
    return Note.objects.in_detail().filter(pk=note.pk, fingerprint=note.fingerprint).first()


def record(note: Note, event: Event, *, actor: Actor | None, **details: Any) -> None:
    NoteEvent.by(actor, note=note, kind=event, **details).save()


def save(
    note: Note,
    event: Event,
    *,
    actor: Actor | None,
    **details: Any,
) -> None:
    """Write the note with its history, and tell the layers above."""
    if event in VOUCHING and actor and actor.is_person:
        note.taught_at = timezone.now()
    note.save()
    entry = NoteEvent.by(actor, note=note, kind=event, **details)
    entry.save()
    if event in NEWS or (event == Event.CONFIRMED and note.workspace.require_confirmation):
        note.serial = entry.pk
        Note.objects.filter(pk=note.pk).update(serial=entry.pk)
    with jobs.together():
        note_saved.send(Note, note=note, event=event, actor=actor)
    if note.status == Status.ACTIVE and note.replaces_id:
        _complete_replacement(note, successor=note, actor=actor)


def dispute(note: Note, pin: Note, *, actor: Actor) -> None:
    """A writer says that a note which is already there contradicts this pin."""
    note_saved.send(Note, note=note, event=Event.REPEATED, actor=actor, conflicts_with=pin)


def pin_by_hand(note: Note, event: Event, *, actor: Actor, **details: Any) -> None:
    """A person's own word is never held back. The caller has made sure that there is room."""
    note.pinned = note.confirmed = True
    note.dictated = False
    note.status = Status.ACTIVE
    save(note, event, actor=actor, **details)


def archive(note: Note, *, actor: Actor | None, dismissed: bool, other: Note | None = None) -> None:
    note.dismissed = dismissed
    _retire(note, Status.ARCHIVED, Event.ARCHIVED, actor=actor, other=other)


def expire(note: Note) -> None:
    _retire(note, Status.ARCHIVED, Event.EXPIRED, actor=None)


def shelve(note: Note, *, actor: Actor) -> None:
    _retire(note, Status.ARCHIVED, Event.SHELVED, actor=actor)


def _retire(note: Note, status: Status, event: Event, **details: Any) -> None:
    earlier, note.status, note.replaces = note.status, status, None
    save(note, event, earlier_status=earlier, **details)


def set_end(note: Note, end: datetime | None, *, actor: Actor) -> None:
    earlier, note.expires_at = note.expires_at, end
    if end != earlier:
        save(note, Event.END_SET, actor=actor, earlier_expires_at=earlier)


def supersede(
    old: Note, new: Note, *, actor: Actor | None, event: Event = Event.SUPERSEDED
) -> None:
    old.superseded_by, old.merged = new, event == Event.MERGED
    old.dismissed = actor is not None and actor.is_person
    _retire(old, Status.SUPERSEDED, event, actor=actor, other=new)


def add_source(note: Note, source: Source, *, actor: Actor | None) -> None:
    """The note was said again. A pinned note gains the source and nothing else."""
    confirms = not note.confirmed and not note.pinned and _is_independent(note, source)
    source.note = note
    source.save()
    if not note.pinned:
        record(note, Event.REPEATED, actor=actor, other=source.via)
    if confirms:
        note.confirmed = True
        save(note, Event.CONFIRMED, actor=actor)


def attach(note: Note, *, links: list[int], resources: list[str]) -> None:
    Link.objects.bulk_create(
        (Link(origin=note, target_id=target) for target in links if target != note.pk),
        ignore_conflicts=True,
    )
    NoteResource.objects.bulk_create(
        (NoteResource(note=note, key=key) for key in resources), ignore_conflicts=True
    )


def attach_what_fits(note: Note, *, links: list[int], resources: list[str]) -> bool:
    """For a note that may have some already. Says whether all of them did fit."""
    if not (links or resources):
        return True
    linked = set(note.links_out.filter(kind=Link.Kind.RELATED).values_list("target", flat=True))
    keys = set(note.resources.values_list("key", flat=True))
    links, resources = (
        [n for n in links if n not in linked],
        [k for k in resources if k not in keys],
    )
    link_room, key_room = (max(limits.LINKS - len(had), 0) for had in (linked, keys))
    attach(note, links=links[:link_room], resources=resources[:key_room])
    return len(links) <= link_room and len(resources) <= key_room


def merge(duplicate: Note, survivor: Note) -> None:
    """Fold a paraphrase into the note that stays. A person can restore it."""
    for source in duplicate.sources.select_related("run"):
        source.pk, source.via, source.retry_key = None, duplicate, ""
        add_source(survivor, source, actor=None)
    if not survivor.pinned:
        _fill_blanks(survivor, duplicate)
        related = duplicate.links_out.filter(kind=Link.Kind.RELATED)
        attach_what_fits(
            survivor,
            links=list(related.values_list("target", flat=True)),
            resources=list(duplicate.resources.values_list("key", flat=True)),
        )
    if duplicate.replaces_id:
        _complete_replacement(duplicate, successor=survivor, actor=None)
    supersede(duplicate, survivor, actor=None, event=Event.MERGED)


def _fill_blanks(survivor: Note, duplicate: Note) -> None:
    earlier = {}
    if duplicate.rationale and not survivor.rationale:
        earlier["earlier_rationale"], survivor.rationale = "", duplicate.rationale
    if duplicate.kind_stated and not survivor.kind_stated:
        if survivor.kind != duplicate.kind:
            earlier["earlier_kind"] = survivor.kind
        survivor.kind, survivor.kind_stated = duplicate.kind, True
        survivor.save()
    if earlier:
        survivor.version += 1
        save(survivor, Event.AMENDED, actor=None, other=duplicate, **earlier)
    if duplicate.confirmed and not survivor.confirmed:
        survivor.confirmed = True
        save(survivor, Event.CONFIRMED, actor=None, other=duplicate)


def _complete_replacement(note: Note, *, successor: Note, actor: Actor | None) -> None:
    old = Note.objects.in_detail().filter(pk=note.replaces_id or 0).first()
    note.replaces = None
    note.save(update_fields=["replaces"])
    # It may have been pinned or put away while its replacement was being checked.
    if old and old != successor and not old.pinned and not old.is_retired:
        supersede(old, successor, actor=actor)


def _is_independent(note: Note, source: Source) -> bool:
    """Whether this is new evidence, and no retry, forked transcript or echo of recalled memory."""
    if source.writer == Source.By.PERSON:
        return True
    if source.channel in Source.SPOKEN:
        # A fork of a conversation repeats a message with its id.
        return not any(
            (earlier.channel, earlier.place) == (source.channel, source.place)
            or (earlier.spot, earlier.quote) == (source.spot, source.quote)
            for earlier in note.sources.all()
        )
    if source.run is None:
        return False
    for earlier in note.sources.all():
        same_writer = (earlier.member_id, earlier.writer) == (source.member_id, source.writer)
        forgot_its_run = same_writer and not earlier.run_id and earlier.at > source.run.started_at
        same_words = source.quote and earlier.quote == source.quote
        if earlier.run_id == source.run_id or forgot_its_run or same_words:
            return False
    return source.dictated or not source.run.was_shown(note.pk)
