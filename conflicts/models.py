from django.db import models
from django.db.models import Q

from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member
from notes.models import Note


class Keep(models.TextChoices):
    PINNED = "pinned"
    NEW = "new"
    BOTH = "both"


class ConflictQuerySet(models.QuerySet["Conflict"]):
    def visible_to(self, actor: Actor) -> "ConflictQuerySet":
        scopes = list(actor.scopes)
        return self.filter(pinned_note__scope__in=scopes, new_note__scope__in=scopes)

    def open(self) -> "ConflictQuerySet":
        return self.filter(closed_at=None)

    def involving(self, note: Note) -> "ConflictQuerySet":
        return self.filter(Q(pinned_note=note) | Q(new_note=note))


class Conflict(models.Model):
    """Whoever manages the new note's scope decides it. A personal note is always the new one."""

    pinned_note = models.ForeignKey(Note, models.CASCADE, related_name="conflicts_as_pin")
    new_note = models.ForeignKey(Note, models.CASCADE, related_name="conflicts_as_new")
    # Both texts as they were, since "both are right" holds for those words only.
    wording = models.CharField(max_length=128)
    declared = models.BooleanField(default=False)
    raised_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)
    # Blank if it closed by itself.
    kept = models.CharField(max_length=6, choices=Keep, blank=True)
    decided_by = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")

    objects = ConflictQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["pinned_note", "new_note"],
                condition=Q(closed_at=None),
                name="conflict_open_once",
            )
        ]

    @property
    def same_scope(self) -> bool:
        return self.pinned_note.scope_id == self.new_note.scope_id

    @staticmethod
    def wording_of(one: Note, other: Note) -> str:
        return "".join(sorted([one.fingerprint, other.fingerprint]))
