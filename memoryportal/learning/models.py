from django.db import models
from django.utils import timezone

from memoryportal.workspaces.models import Member, Project


class Conversation(models.Model):
    class Channel(models.TextChoices):
        CHAT = "chat"
        CODING = "coding"

    member = models.ForeignKey(Member, models.CASCADE, related_name="conversations", db_index=False)
    channel = models.CharField(max_length=6, choices=Channel)
    # A digest of the client's own id for it.
    thread = models.CharField(max_length=64)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    had_messages = models.BooleanField(default=False)
    # The client has said that it is over.
    ended = models.BooleanField(default=False)
    last_heard_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "channel", "thread"], name="thread_once")
        ]


class Message(models.Model):
    """Private to its conversation's member. No page or route shows it."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages")
    text = models.TextField()
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]


class Receipt(models.Model):
    """Outlives its message, so that one sent again, or from a forked transcript, counts once."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "digest"], name="receipt_once")]
