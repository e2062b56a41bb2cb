from urllib.parse import urlsplit
from uuid import uuid4

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from memoryportal.workspaces.models import Workspace


class Webhook(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="webhooks")
    label = models.CharField(_("Label"), max_length=60)
    url = models.CharField(max_length=1_000)
    # Not hashed, since each signature is made with it.
    secret = models.CharField(max_length=100)
    language = models.CharField(max_length=8)
    last_at = models.DateTimeField(null=True)
    # Blank if the last attempt arrived.
    last_problem = models.CharField(max_length=20, blank=True)

    class Meta:
        default_permissions = ()
        verbose_name, verbose_name_plural = _("webhook"), _("webhooks")

    def __str__(self) -> str:
        return self.label

    @property
    def host(self) -> str:
        """The rest of a chat's address is a key."""
        return urlsplit(self.url).hostname or ""


class Delivery(models.Model):
    """One that has yet to arrive. Like a notification, it holds no note text."""

    class Event(models.TextChoices):
        CONFLICT = "conflict", _("A note contradicts a pinned note. Decide which one holds.")
        PROPOSAL = "proposal", _("A member proposes a note for sharing.")
        JOB_FAILED = "job_failed", _("A background job has failed.")
        MEMORY_FULL = "memory_full", _("Memory is full. Archive notes to make room for new ones.")
        TEST = "test", _("This is a test. The webhook works.")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    # The same at each attempt, so that a receiver can tell a repeat.
    key = models.UUIDField(default=uuid4)
    event = models.CharField(max_length=20, choices=Event)
    path = models.CharField(max_length=200)
    at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    given_up = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
