"""Takes in a person's messages, without their secrets."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core.errors import ConsentOff, TooLong
from memoryportal.core.text import digest, without_secrets
from memoryportal.learning.models import Conversation, Message, Receipt
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import User

MOST_MESSAGES = 200
MESSAGE_LIMIT = 20_000


class Incoming(NamedTuple):
    id: str
    text: str


def receive(
    actor: Actor,
    *,
    channel: str,
    thread: str,
    messages: Sequence[Incoming],
    project: str | None = None,
    final: bool = False,
) -> int:
    """Return how many of the messages are new."""
    actor.require_member_rights()
    _require_consent(actor.member.user, channel)
    if len(messages) > MOST_MESSAGES or any(len(m.text) > MESSAGE_LIMIT for m in messages):
        raise TooLong(
            _("Send at most %(count)d messages at a time, of at most %(limit)d characters each.")
            % {"count": MOST_MESSAGES, "limit": MESSAGE_LIMIT}
        )
    in_project = actor.project(project)
    cleaned = ((message.id, without_secrets(message.text)) for message in messages)
    # A forked coding session repeats ids under a new thread, while a chat may number its own.
    within = thread if channel == Conversation.Channel.CHAT else ""
    texts = {digest(channel, within, id, text): text for id, text in cleaned if text}

    with transaction.atomic():
        # The lock orders this against the switch, and against the same request sent twice.
        _require_consent(
            User.objects.select_for_update(no_key=True).get(pk=actor.member.user_id), channel
        )
        conversation, _created = actor.member.conversations.get_or_create(
            channel=channel, thread=digest(thread)
        )
        conversation.project = in_project or conversation.project
        conversation.had_messages |= bool(messages)
        conversation.ended, conversation.last_heard_at = final, timezone.now()
        conversation.save()

        seen = Receipt.objects.filter(member=actor.member, digest__in=texts)
        for known in seen.values_list("digest", flat=True):
            del texts[known]
        Receipt.objects.bulk_create(Receipt(member=actor.member, digest=new) for new in texts)
        Message.objects.bulk_create(
            Message(conversation=conversation, text=t) for t in texts.values()
        )
    return len(texts)


def _require_consent(user: User, channel: str) -> None:
    if channel == Conversation.Channel.CODING and not user.learn_from_coding:
        raise ConsentOff(
            _("Learning from coding sessions is off. Only its person can turn it on, in Profile.")
        )
