"""Forgets conversations and cards that have long been silent."""

from datetime import timedelta

from django.utils import timezone

from memoryportal.learning.models import Conversation, TaskCard

KEPT_FOR = timedelta(days=30)


def forget_silent() -> None:
    """A comment that nobody answered goes with its card."""
    cutoff = timezone.now() - KEPT_FOR
    TaskCard.objects.filter(quiet_at__lt=cutoff).delete()
    # Empty coding sessions stay, since the profile's warning counts them.
    Conversation.objects.filter(last_heard_at__lt=cutoff, messages=None).exclude(
        channel=Conversation.Channel.CODING
    ).delete()
