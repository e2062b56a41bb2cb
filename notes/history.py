"""What a note's events say: how it was put away, and each field before and after."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from memoryportal.workspaces.actor import Actor
from notes.models import Event, Kind, Note, NoteEvent
from topics.models import label_of

RETIRING = (
    *(Event.ARCHIVED, Event.SHELVED, Event.EXPIRED),
    *(Event.SUPERSEDED, Event.MERGED, Event.SHARED),
)
LABELS = {
    "text": _("Note"),
    "rationale": _("Rationale"),
    "kind": _("Kind"),
    "topic": _("Topic"),
    "section": _("Heading"),
    "paths": _("Paths"),
    "expires_at": _("End"),
    "scope_id": _("Scope"),
}


class Difference(NamedTuple):
    label: StrOrPromise
    before: StrOrPromise
    after: StrOrPromise


def last_retirement(note: Note) -> NoteEvent | None:
    return note.events.filter(kind__in=RETIRING).last()


def differences(actor: Actor, events: Iterable[NoteEvent]) -> dict[int, list[Difference]]:
    """By event id. Only earlier values are stored, so this walks back from the present."""
    wanted = {event.pk: event.note_id for event in events}
    notes = Note.objects.filter(pk__in=set(wanted.values())).select_related("topic")
    values = {
        note.pk: {name: getattr(note, name) for name in LABELS} | {"topic": note.topic.name}
        for note in notes
    }
    found: dict[int, list[Difference]] = {pk: [] for pk in wanted}
    since = NoteEvent.objects.filter(note__in=values, pk__gte=min(wanted, default=0))
    for event in since.order_by("-pk"):
        for name, label in LABELS.items():
            before, after = getattr(event, f"earlier_{name}"), values[event.note_id][name]
            if (before or name in event.changed) and before != after:
                values[event.note_id][name] = before
                shown = (_shown(actor, name, value) for value in (before, after))
                found.get(event.pk, []).append(Difference(label, *shown))
    return found


def _shown(actor: Actor, name: str, value: Any) -> StrOrPromise:
    if not value:
        return ""
    match name:
        case "kind":
            return Kind(value).label
        case "topic":
            return label_of(value)
        case "paths":
            return ", ".join(value)
        case "expires_at":
            return f"{value:%Y-%m-%d %H:%M} UTC"
        case "scope_id":
            return actor.scopes[value].label if value in actor.scopes else _("another scope")
    return str(value)
