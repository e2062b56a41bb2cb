"""A person's switch for their coding sessions. It is theirs, across tokens and workspaces."""

from django.db import transaction
from django.db.models import QuerySet

from memoryportal.learning.models import Conversation, Message
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import User

EMPTY_SESSIONS_TO_WARN = 3


@transaction.atomic
def set_switch(actor: Actor, *, on: bool) -> None:
    """Turning it off also deletes what has been sent and not yet evaluated."""
    actor.require_person()
    user = actor.member.user
    user.learn_from_coding = on
    user.save(update_fields=["learn_from_coding"])
    if not on:
        _sessions(user).delete()


def hook_reads_nothing(user: User) -> bool:
    """Whether the last few sessions all came empty, as when a client changes its format."""
    latest = _sessions(user).order_by("-last_heard_at")[:EMPTY_SESSIONS_TO_WARN]
    return [session.had_messages for session in latest] == [False] * EMPTY_SESSIONS_TO_WARN


def waiting_messages(user: User) -> int:
    return Message.objects.filter(conversation__in=_sessions(user), spent=False).count()


def _sessions(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(member__user=user, channel=Conversation.Channel.CODING)
