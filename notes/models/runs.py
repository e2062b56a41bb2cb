from collections.abc import Iterable

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.workspaces.models import Member, Project
from notes.models.note import Note


class Run(models.Model):
    """One row, whatever the size of memory. It holds ids and never text."""

    class Mode(models.TextChoices):
        TASK = "task", _("Task")
        CHAT = "chat", _("Chat")

    member = models.ForeignKey(Member, models.CASCADE, related_name="runs", db_index=False)
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, related_name="+", db_index=False
    )
    mode = models.CharField(_("Mode"), max_length=4, choices=Mode, default=Mode.TASK)
    client = models.CharField(_("Client"), max_length=60, blank=True)
    # A digest of the client's own id for the conversation, by which it resumes the run.
    session = models.CharField(max_length=64, blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    full_ids = models.TextField(blank=True)
    indexed_ids = models.TextField(blank=True)
    # Those that it has been told are no longer in force.
    withdrawn_ids = models.TextField(blank=True)
    # Memory's serial at its start. A note with a higher one is news to it.
    serial = models.BigIntegerField(default=0)
    # To tell later why a note was left out. A laptop chooses for its sessions, and names no cap.
    max_chars = models.PositiveBigIntegerField(null=True)
    only_confirmed = models.BooleanField(default=False)
    counted = models.BooleanField(default=False)

    class Meta:
        verbose_name, verbose_name_plural = _("run"), _("runs")
        indexes = [models.Index(fields=["id"], condition=Q(counted=False), name="run_to_count")]
        constraints = [
            models.UniqueConstraint(
                fields=["member", "session"], condition=~Q(session=""), name="run_once_a_session"
            )
        ]

    def __str__(self) -> str:
        return gettext("Run %(id)s") % {"id": self.pk}

    @staticmethod
    def pack(note_ids: Iterable[int]) -> str:
        return " ".join(map(str, note_ids))

    @staticmethod
    def unpack(packed: str) -> set[int]:
        return set(map(int, packed.split()))

    def had(self) -> dict[int, int]:
        """The notes that it holds in full, each with memory's serial at that moment."""
        had = dict.fromkeys(self.unpack(self.full_ids), self.serial)
        had |= dict(self.entries.values_list("note", "serial"))
        return {pk: had[pk] for pk in had.keys() - self.unpack(self.withdrawn_ids)}

    def was_shown(self, note_id: int) -> bool:
        return (
            note_id in self.unpack(f"{self.full_ids} {self.indexed_ids}")
            or self.entries.filter(note=note_id).exists()
        )


class RunEntry(models.Model):
    """A note that entered the run after its start: opened, found, or given later."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="entries", db_index=False)
    note = models.ForeignKey(Note, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    serial = models.BigIntegerField(default=0)
    counted = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(counted=False), name="entry_to_count")]
        constraints = [models.UniqueConstraint(fields=["run", "note"], name="entry_once")]
