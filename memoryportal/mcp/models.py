from django.db import models
from django.utils import timezone

from memoryportal.workspaces.models import Member
from notes.models import Run


class Greeting(models.Model):
    """Says that a conversation has called `whoami`. Any web process can look it up."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    # A digest of one of the things that identify the conversation.
    key = models.CharField(max_length=64)
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="greeting_once")]


class SetUpOffer(models.Model):
    """Set-up has been offered to this person for this repository, or they have declined it."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    # A digest of the repository's address. Blank stands for every repository.
    repository = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "repository"], name="offer_once")]
