"""Why a run did or did not get a note, from the run's row and the note's history."""

from collections.abc import Sequence

from django.db.models import OuterRef, Subquery, TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from notes.models import Event, Note, NoteEvent, Run, Status


class Fate(TextChoices):
    IN_FULL = "full", gettext_lazy("In full")
    SHORTENED = "shortened", gettext_lazy("Shortened")
    LEFT_OUT = "left-out", gettext_lazy("Left out")


def ids_given(run: Run) -> dict[int, Fate]:
    in_full = Run.unpack(run.full_ids) | set(run.entries.values_list("note", flat=True))
    shortened = dict.fromkeys(Run.unpack(run.indexed_ids), Fate.SHORTENED)
    return shortened | dict.fromkeys(in_full, Fate.IN_FULL)


def explain(run: Run, notes: Sequence[Note]) -> list[tuple[Note, Fate, str]]:
    given, at_start = ids_given(run), Run.unpack(run.full_ids)
    events = NoteEvent.objects.filter(note=OuterRef("pk"))
    earlier = events.filter(at__lte=run.started_at).order_by("-pk")
    later = events.filter(at__gt=run.started_at).order_by("pk")
    past = Note.objects.filter(pk__in=[note.pk for note in notes]).annotate(
        status_then=Subquery(earlier.exclude(status="").values("status")[:1]),
        moved_since=Subquery(later.filter(kind=Event.RESCOPED).values("pk")[:1]),
        confirmed_since=Subquery(later.filter(kind=Event.CONFIRMED).values("pk")[:1]),
    )
    then = {pk: rest for pk, *rest in past.values_list("pk", *past.query.annotations)}

    def reason(note: Note) -> str:
        if note.pk in at_start:
            return _("Given at the start.")
        if given.get(note.pk) == Fate.IN_FULL:
            return _("Given during the run: for a prompt or a file, or opened or found.")
        if note.pk in given:
            return _("Cut to one line, since not all notes fitted in full.")
        return _why_not(run, note, *then[note.pk])

    return [(note, given.get(note.pk, Fate.LEFT_OUT), reason(note)) for note in notes]


def _why_not(
    run: Run, note: Note, status: str | None, moved_since: int | None, confirmed_since: int | None
) -> str:
    if note.created_at > run.started_at:
        return _("It was written after the run started.")
    if moved_since:
        return _("It was in another scope then.")
    if note.scope.project and note.scope.project != run.project:
        return _("It is for runs in %(project)s only.") % {"project": note.scope.project.label}
    if note.scope.is_restricted and run.member_id not in note.scope.chosen_ids:
        return _("Its project is restricted to other members.")
    if (status := status or note.status) != Status.ACTIVE:
        return {
            Status.CHECKING: _("It was waiting for its check against the pinned notes."),
            Status.CONFLICTED: _("It was held, because it contradicted a pinned note."),
            Status.STALE: _("It had gone stale."),
            Status.SUPERSEDED: _("Another note had taken its place."),
            Status.ARCHIVED: _("It was in the archive."),
        }[Status(status)]
    if note.expires_at and note.expires_at <= run.started_at:
        return _("Its last day was over.")
    if run.only_confirmed and not note.pinned and (confirmed_since or not note.confirmed):
        return _("It was provisional, and runs got only confirmed notes.")
    if note.paths:
        return _("It is for %(paths)s, and the run dealt with no such file.") % {
            "paths": ", ".join(note.paths)
        }
    if run.max_chars:
        return _("There was no room in the run's %(count)d characters.") % {"count": run.max_chars}
    if note.instructs:
        return _("The client had loaded %(file)s by itself, or there was no room.") % {
            "file": note.file
        }
    return _("There was no room at the start, and nothing later in the run called for it.")
