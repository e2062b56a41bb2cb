"""A person decides a conflict, or between two notes that possibly contradict each other."""

from collections.abc import Iterable, Mapping

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from conflicts.lifecycle import close, is_held
from conflicts.models import Conflict, ConflictQuerySet, Doubt, Keep
from memoryportal.core.errors import Invalid, NotFound
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from notes import ceiling, lifecycle
from notes.models import Event, Link, Note, Status
from notes.permissions import require_version


def open_conflicts(actor: Actor) -> ConflictQuerySet:
    return Conflict.objects.visible_to(actor).open()


def get_conflict(actor: Actor, conflict_id: int) -> Conflict:
    if conflict := Conflict.objects.visible_to(actor).filter(pk=conflict_id).first():
        return conflict
    raise NotFound(_("There is no such conflict."))


def resolve(
    actor: Actor,
    conflict_id: int,
    keep: Keep,
    *,
    version: int | None = None,
    pinned_version: int | None = None,
) -> tuple[Conflict, bool]:
    """Return the conflict, and whether this call decided it. Deciding twice changes nothing."""
    with ceiling.admitting(actor.workspace):
        conflict = get_conflict(actor, conflict_id)
        pin, note = conflict.pinned_note, conflict.new_note
        actor.require_manager(note.scope_id)
        if conflict.closed_at:
            return conflict, False
        require_version(note, version)
        require_version(pin, pinned_version)
        if keep == Keep.NEW and not conflict.same_scope:
            raise Invalid(
                _("A note replaces a pin only in the same scope. Keep it as an exception instead.")
            )
        conflict.kept, conflict.decided_by = keep, actor.member
        close(conflict)
        {Keep.PINNED: _keep_pinned, Keep.NEW: _keep_new, Keep.BOTH: _keep_both}[keep](
            actor, pin, note
        )
    return conflict, True


def doubts(actor: Actor, scope_ids: Iterable[int]) -> QuerySet[Doubt]:
    """Those that this actor could settle. Once a note is pinned, its own check takes over."""
    in_runs = Note.objects.active().filter(
        scope__in=[*filter(actor.manages, scope_ids)], pinned=False
    )
    # Not joined, or SQLite would start from the many notes and not from the few links.
    ends = (Exists(in_runs.filter(pk=OuterRef(end))) for end in ("origin", "target"))
    return Doubt.objects.filter(*ends, kind=Link.Kind.DOUBTS)  # type: ignore[return-value]


def settle_doubt(
    actor: Actor, doubt_id: int, *, keep: int | None, versions: Mapping[int, int | None]
) -> None:
    """`keep` is the id of the note that stays, or None if both are right."""
    with changing(actor.workspace):
        if not (doubt := doubts(actor, actor.scopes).filter(pk=doubt_id).first()):
            return
        older, newer = doubt.target, doubt.origin
        for note in (older, newer):
            require_version(note, versions.get(note.pk))
        doubt.delete()
        if keep is None:
            Conflict.objects.create(
                pinned_note=older,
                new_note=newer,
                wording=Conflict.wording_of(older, newer),
                closed_at=timezone.now(),
                kept=Keep.BOTH,
                decided_by=actor.member,
            )
        for note, other in ((older, newer), (newer, older)):
            if keep in (None, note.pk):
                lifecycle.record(note, Event.KEPT, actor=actor, other=other)
            else:
                lifecycle.archive(note, actor=actor, dismissed=True, other=other)


def closing_message(conflict: Conflict) -> str:
    if conflict.decided_by:
        return _("%(name)s has already decided this conflict.") % {"name": conflict.decided_by}
    return _("This conflict has closed by itself, because one of its notes changed.")


def _keep_pinned(actor: Actor, pin: Note, note: Note) -> None:
    lifecycle.record(pin, Event.KEPT, actor=actor, other=note)
    lifecycle.archive(note, actor=actor, dismissed=True, other=pin)


def _keep_new(actor: Actor, pin: Note, note: Note) -> None:
    # The new note takes the pin's place first, before any note that the pin held can.
    lifecycle.pin_by_hand(note, Event.KEPT, actor=actor, other=pin)
    lifecycle.supersede(pin, note, actor=actor)


def _keep_both(actor: Actor, pin: Note, note: Note) -> None:
    lifecycle.record(pin, Event.KEPT, actor=actor, other=note)
    if not is_held(note):
        note.status = Status.ACTIVE
    note.confirmed = note.kept_apart = True
    note.fresh_at = timezone.now()
    lifecycle.save(note, Event.KEPT, actor=actor, other=pin)
