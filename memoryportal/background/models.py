from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from memoryportal.background.registry import TASKS
from memoryportal.workspaces.models import Workspace


class Job(models.Model):
    """Work still to do. It is written with the change that causes it and deleted when done."""

    class Priority(models.IntegerChoices):
        URGENT = 0  # a note is kept out of runs until this is done
        CHECK = 1
        FILING = 2
        TIDYING = 3

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="jobs", db_index=False)
    # A name from `registry`, and the id that its function is called with.
    task = models.CharField(max_length=100)
    subject_id = models.BigIntegerField()
    priority = models.SmallIntegerField(choices=Priority)
    # Part of an import or a back-fill. It waits for all other work, whatever its priority.
    in_bulk = models.BooleanField(default=False)
    needs_model = models.BooleanField()
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(_("Attempts"), default=0)
    # The class of the last error. Its message could quote a note.
    failure = models.CharField(_("Error"), max_length=100, blank=True)
    claimed_by = models.CharField(max_length=100, blank=True)

    class Meta:
        verbose_name, verbose_name_plural = _("failed job"), _("failed jobs")
        indexes = [
            models.Index(fields=["workspace", "in_bulk", "priority", "id"], name="job_order"),
            models.Index(fields=["workspace", "failure"], name="job_failures"),
        ]

    def __str__(self) -> str:
        return str(TASKS[self.task].label) if self.task in TASKS else self.task


class ModelState(models.TextChoices):
    READY = "ready"
    LOADING = "loading"
    UNAVAILABLE = "unavailable"


class Heartbeat(models.Model):
    """A worker's last sign of life, and how its models are."""

    worker = models.CharField(max_length=100, primary_key=True)
    at = models.DateTimeField()
    model_state = models.CharField(max_length=12, choices=ModelState)
    reason = models.TextField(blank=True)
