"""Notes with all that is shown beside them, in a fixed number of queries."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from memoryportal.core.prepared import prepared
from memoryportal.workspaces.actor import Actor
from notes.gate import Decision
from notes.models import Link, Note, NoteResource, Source
from notes.permissions import get_note
from notes.recall.runs import get_run, record_entries

SOURCES_SHOWN = 20


@dataclass(frozen=True)
class ShownLink:
    note_id: int
    kind: Link.Kind
    outgoing: bool


@dataclass
class Shown:
    note: Note
    # The earliest ones.
    sources: list[Source] = field(default_factory=list)
    source_count: int = 0
    resources: list[str] = field(default_factory=list)
    links: list[ShownLink] = field(default_factory=list)

    @property
    def source(self) -> Source | None:
        return self.sources[0] if self.sources else None

    @property
    def flagged(self) -> bool:
        """Whether a note that the reader may see has an open conflict with this one."""
        return any(link.kind == Link.Kind.DISPUTES and not link.outgoing for link in self.links)


def show_many(actor: Actor, note_ids: Iterable[int], *, run_id: int | None = None) -> list[Shown]:
    """In the order asked for, without hidden notes. Shown to a run, they have entered it."""
    return _complete(actor, _load(actor, note_ids), run_id)


def cards(actor: Actor, note_ids: Iterable[int]) -> list[tuple[Note, bool]]:
    """Lighter than `show_many`: each note, and whether it is flagged."""
    flagged = Link.objects.flagged_for(actor.scopes)
    return [(note, note.pk in flagged) for note in _load(actor, note_ids)]


def show(actor: Actor, note_id: int, *, run_id: int | None = None) -> Shown:
    return _complete(actor, [get_note(actor, note_id)], run_id)[0]


def show_visible(actor: Actor, note: Note) -> Shown:
    """For a note that `get_note` has already given."""
    return _complete(actor, [note], None)[0]


def show_decided(actor: Actor, decision: Decision) -> Shown:
    if decision.only_source:
        return Shown(decision.note, [decision.only_source], source_count=1)
    return show(actor, decision.note.pk)


def _load(actor: Actor, note_ids: Iterable[int]) -> list[Note]:
    note_ids, scopes = list(note_ids), actor.scopes
    found = {note.pk: note for note in _notes(note_ids) if note.scope_id in scopes}
    for note in found.values():
        note.scope = scopes[note.scope_id]
    return [found[pk] for pk in note_ids if pk in found]


def _complete(actor: Actor, notes: list[Note], run_id: int | None) -> list[Shown]:
    shown = {note.pk: Shown(note) for note in notes}
    if run_id:
        record_entries(get_run(actor, run_id), shown)
    for source in _first_sources(list(shown)):
        source.quote = source.quote_for(actor.member)
        shown[source.note_id].sources.append(source)
        shown[source.note_id].source_count = source.total
    for note_id, key in _resources(list(shown)):
        shown[note_id].resources.append(key)

    for origin, target, kind in _links(list(shown), list(actor.scopes)):
        if origin in shown:
            shown[origin].links.append(ShownLink(target, Link.Kind(kind), outgoing=True))
        if target in shown:
            shown[target].links.append(ShownLink(origin, Link.Kind(kind), outgoing=False))
    return list(shown.values())


@prepared
def _notes(note_ids: list[int]) -> QuerySet[Note]:
    return Note.objects.filter(pk__in=note_ids).select_related("topic")


@prepared
def _first_sources(note_ids: list[int]) -> QuerySet[Any]:
    sources = Source.objects.filter(note__in=note_ids).annotate(
        position=Window(RowNumber(), partition_by="note", order_by="pk"),
        total=Window(Count("pk"), partition_by="note"),
    )
    return sources.filter(position__lte=SOURCES_SHOWN).select_related("member__user")


@prepared
def _resources(note_ids: list[int]) -> QuerySet[NoteResource, tuple[int, str]]:
    return NoteResource.objects.filter(note__in=note_ids).values_list("note", "key")


@prepared
def _links(note_ids: list[int], scope_ids: list[int]) -> QuerySet[Link, tuple[int, int, str]]:
    links = Link.objects.within(scope_ids).filter(Q(origin__in=note_ids) | Q(target__in=note_ids))
    return links.order_by("pk").values_list("origin", "target", "kind")
