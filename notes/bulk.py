"""One action on many notes. Each is its own change, so one refusal does not undo the others."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

from memoryportal.core import limits
from memoryportal.core.errors import Invalid, Refusal
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import give_way
from notes.models import Event, Note, NoteEvent, NoteQuerySet

REWORDING = (
    *(Event.CREATED, Event.EDITED, Event.AMENDED),
    *(Event.PATHS_SET, Event.END_SET, Event.RESCOPED),
)
IDS_NAMED = 10
DONE = {
    "archive": ngettext_lazy("%(count)d note archived.", "%(count)d notes archived.", "count"),
    "restore": ngettext_lazy("%(count)d note restored.", "%(count)d notes restored.", "count"),
    "approve": ngettext_lazy("%(count)d note approved.", "%(count)d notes approved.", "count"),
    "move": ngettext_lazy("%(count)d note moved.", "%(count)d notes moved.", "count"),
    "pin": ngettext_lazy("%(count)d note pinned.", "%(count)d notes pinned.", "count"),
    "unpin": ngettext_lazy("%(count)d note unpinned.", "%(count)d notes unpinned.", "count"),
    "confirm": ngettext_lazy("%(count)d note confirmed.", "%(count)d notes confirmed.", "count"),
    "release": ngettext_lazy("%(count)d note released.", "%(count)d notes released.", "count"),
    "erase": ngettext_lazy("%(count)d note deleted.", "%(count)d notes deleted.", "count"),
}


@dataclass
class Outcome:
    changed: list[int] = field(default_factory=list)
    refusals: dict[int, Refusal] = field(default_factory=dict)

    def reasons(self) -> Iterator[str]:
        """One sentence for all the notes that were refused for the same reason."""
        ids = defaultdict(list)
        for note_id, refusal in self.refusals.items():
            ids[refusal.for_people].append(f"#{note_id}")
        for reason, names in ids.items():
            more = f" (+{len(names) - IDS_NAMED})" if len(names) > IDS_NAMED else ""
            said = {"notes": ", ".join(names[:IDS_NAMED]) + more, "reason": reason}
            yield _("Left unchanged: %(notes)s. %(reason)s") % said


def as_shown(notes: NoteQuerySet, at: datetime | None) -> dict[int, int | None]:
    """Their versions when a list was drawn. One written since gets a version that it never had."""
    versions: dict[int, int | None] = dict(
        notes.values_list("pk", "version")[: limits.BULK_NOTES + 1]
    )
    if len(versions) > limits.BULK_NOTES:
        raise Invalid(
            _("At most %(limit)d notes can be changed at once. Narrow the list first.")
            % {"limit": limits.BULK_NOTES}
        )
    if at:
        since = NoteEvent.objects.filter(note__in=versions, kind__in=REWORDING, at__gt=at)
        versions |= dict.fromkeys(since.values_list("note", flat=True), 0)
    return versions


def apply(
    actor: Actor, change: Callable[..., object], versions: Mapping[int, int | None]
) -> Outcome:
    """`change` is called like any action on a note: with the actor, an id and `version`."""
    notes = Note.objects.visible_to(actor).filter(pk__in=versions)
    states = notes.values_list("pk", "status", "topic", "scope", "pinned", "dictated", "confirmed")
    before, outcome = set(states.all()), Outcome()
    for note_id, version in versions.items():
        give_way()
        try:
            change(actor, note_id, version=version)
        except Refusal as refusal:
            outcome.refusals[note_id] = refusal
    changed = {row[0] for row in set(states.all()) ^ before}
    outcome.changed = sorted(changed - outcome.refusals.keys())
    return outcome
