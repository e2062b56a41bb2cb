from django.db import models
from django.utils import timezone

from memoryportal.core import limits
from memoryportal.workspaces.models import Member, Project, Workspace
from notes.models import NoteResource, Run, Source

LABEL_LIMIT = limits.LABEL


class Conversation(models.Model):
    class Channel(models.TextChoices):
        CHAT = "chat"
        CODING = "coding"
        # Feedback handed in at the end of a run.
        RUN = "run"

    member = models.ForeignKey(Member, models.CASCADE, related_name="conversations", db_index=False)
    channel = models.CharField(max_length=6, choices=Channel)
    thread = models.CharField(max_length=LABEL_LIMIT)
    client = models.CharField(max_length=60, blank=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    # It came with a token for one project, so even a personal note stays in that project.
    confined = models.BooleanField(default=False)
    had_messages = models.BooleanField(default=False)
    # The client has said that it is over.
    ended = models.BooleanField(default=False)
    # The person said that what follows is not to be remembered.
    off_the_record = models.BooleanField(default=False)
    # The ids of the notes that the latest evaluated message gave, which "forget that" means.
    last_taught = models.JSONField(default=list)
    last_heard_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "channel", "thread"], name="thread_once")
        ]


class Message(models.Model):
    """Private to its conversation's member. No page or route shows it."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages")
    label = models.CharField(max_length=LABEL_LIMIT)
    text = models.TextField()
    # Its instructions have been saved, and its facts wait for the conversation to go quiet.
    heard = models.BooleanField(default=False)
    # Nothing more is taken from it. It stays only to explain the next message.
    spent = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]


class Receipt(models.Model):
    """Outlives its message, so that one sent again, or from a forked transcript, counts once."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "digest"], name="receipt_once")]


class TaskCard(models.Model):
    """A card in a task tracker."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=NoteResource.KEY_LIMIT)
    client = models.CharField(max_length=60, blank=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    # When it will have been quiet, unless more happens.
    quiet_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="task_card_once")]


class CardEvent(models.Model):
    class Type(models.TextChoices):
        COMMENT = "comment"
        AGENT_REPLY = "agent_reply"
        RETURNED = "returned"
        ITEM_FAILED = "item_failed"
        ITEM_COMPLETED = "item_completed"
        APPROVED = "approved"

    card = models.ForeignKey(TaskCard, models.CASCADE, related_name="events", db_index=False)
    type = models.CharField(max_length=16, choices=Type)
    label = models.CharField(max_length=LABEL_LIMIT)
    item = models.CharField(max_length=LABEL_LIMIT, blank=True)
    author = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", db_index=False)
    # A member's comment, until it has been evaluated or never can be. As private as a message.
    text = models.TextField(blank=True)
    url = models.CharField(max_length=Source.PLACE_LIMIT, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["card", "type", "label"], name="card_event_once")
        ]
