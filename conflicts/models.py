from typing import NamedTuple

from django.db import models
from django.db.models import Exists, Max, OuterRef, Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member
from notes.models import Link, Note


class Keep(models.TextChoices):
    PINNED = "pinned", _("Kept the pinned note")
    NEW = "new", _("Kept the new note")
    BOTH = "both", _("Kept both")


class Parts(NamedTuple):
    before: str
    clashing: str
    after: str


class ConflictQuerySet(models.QuerySet["Conflict"]):
    def visible_to(self, actor: Actor) -> "ConflictQuerySet":
        scopes = list(actor.scopes)
        return self.filter(pinned_note__scope__in=scopes, new_note__scope__in=scopes)

    def open(self) -> "ConflictQuerySet":
        return self.filter(closed_at=None, unsure=False)

    def unsure(self) -> "ConflictQuerySet":
        return self.filter(closed_at=None, unsure=True)

    def strongest_found_right(self, pin: Note) -> float:
        """The most that the model has believed in a conflict with these words, and been wrong."""
        wrong = self.filter(pinned_note=pin, kept=Keep.BOTH, wording__contains=pin.fingerprint)
        return wrong.aggregate(most=Max("probability"))["most"] or 0.0

    def side_by_side(self) -> "ConflictQuerySet":
        """With all that deciding one shows."""
        others = Conflict.objects.open().filter(new_note=OuterRef("new_note"))
        conflicts = self.annotate(has_another=Exists(others.exclude(pk=OuterRef("pk"))))
        return conflicts.prefetch_related("pinned_note__scope__project", "new_note__scope__project")

    def involving(self, note: Note) -> "ConflictQuerySet":
        return self.filter(Q(pinned_note=note) | Q(new_note=note))

    def open_or_found_right(self, one: Note, other: Note) -> "ConflictQuerySet":
        """While there is one, the pair is not raised again."""
        both_right = Q(kept=Keep.BOTH, wording=Conflict.wording_of(one, other))
        return self.involving(one).involving(other).filter(Q(closed_at=None) | both_right)


class Conflict(models.Model):
    """Whoever manages the new note's scope decides it. A personal note is always the new one."""

    pinned_note = models.ForeignKey(Note, models.CASCADE, related_name="conflicts_as_pin")
    new_note = models.ForeignKey(Note, models.CASCADE, related_name="conflicts_as_new")
    # Both texts as they were, since "both are right" holds for those words only.
    wording = models.CharField(max_length=128)
    declared = models.BooleanField(default=False)
    # The model only suspects it. It waits in the review queue, and holds and flags nothing.
    unsure = models.BooleanField(default=False)
    # Null if a writer declared it, or the guard found it.
    probability = models.FloatField(null=True)
    # Where the two sentences that clash start and end: in the pin, then in the new note.
    clash = models.JSONField(default=list)
    raised_at = models.DateTimeField(_("Raised"), auto_now_add=True)
    closed_at = models.DateTimeField(null=True)
    # Blank if it closed by itself.
    kept = models.CharField(max_length=6, choices=Keep, blank=True)
    decided_by = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")

    objects = ConflictQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        verbose_name, verbose_name_plural = _("conflict"), _("conflicts")
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["pinned_note", "new_note"],
                condition=Q(closed_at=None),
                name="conflict_open_once",
            )
        ]

    def __str__(self) -> str:
        return gettext("Conflict %(id)s") % {"id": self.pk}

    @property
    def outcome(self) -> str:
        if self.kept:
            return f"{self.get_kept_display()} ({self.decided_by})"
        return gettext("Closed by itself") if self.closed_at else ""

    @property
    def same_scope(self) -> bool:
        return self.pinned_note.scope_id == self.new_note.scope_id

    @property
    def pinned_parts(self) -> Parts | None:
        return self._parts(self.pinned_note, 0)

    @property
    def new_parts(self) -> Parts | None:
        return self._parts(self.new_note, 1)

    def _parts(self, note: Note, side: int) -> Parts | None:
        # Once it is closed, either note may have been reworded.
        if not self.clash or self.closed_at:
            return None
        start, end = self.clash[side]
        return Parts(note.text[:start], note.text[start:end], note.text[end:])

    @staticmethod
    def wording_of(one: Note, other: Note) -> str:
        return "".join(sorted([one.fingerprint, other.fingerprint]))


class Doubt(Link):
    """Two unpinned notes that possibly contradict each other. Both are in runs meanwhile."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("possible contradiction")
        verbose_name_plural = _("possible contradictions")

    def __str__(self) -> str:
        return gettext("Notes %(one)s and %(other)s") % {
            "one": self.target_id,
            "other": self.origin_id,
        }
