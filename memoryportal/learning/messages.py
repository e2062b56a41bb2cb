"""Takes in a person's messages, without their secrets."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import ConsentOff, TooLong
from memoryportal.core.secrets import holds_secret
from memoryportal.core.text import digest
from memoryportal.learning import conversations, texts
from memoryportal.learning.models import Conversation, Message, Receipt
from memoryportal.learning.remarks import asks_to_remember
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Notification, User
from memoryportal.workspaces.notifications import notify
from notes.models import Run

MOST_MESSAGES = limits.MESSAGES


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
    run: Run | None = None,
) -> int:
    """Return how many of the messages are new."""
    actor.require_member_rights()
    _require_consent(actor.member.user, channel)
    if len(messages) > MOST_MESSAGES:
        raise TooLong(_("Send at most %(count)d messages at a time.") % {"count": MOST_MESSAGES})
    for message in messages:
        texts.require_length(message.text)
    in_project = actor.working_in(project)
    cleaned = [Message(label=texts.label(id), text=texts.own_words(text)) for id, text in messages]
    # A forked coding session repeats ids under a new thread, while a chat may number its own.
    within = "" if channel == Conversation.Channel.CODING else thread
    new = {digest(channel, within, m.label, m.text): m for m in cleaned if m.text}

    lost_requests = {
        digest(channel, within, stored.label, "secret")
        for sent, stored in zip(messages, cleaned, strict=True)
        if channel == Conversation.Channel.CHAT and _lost_a_request(sent.text, stored.text)
    }

    with transaction.atomic():
        # The lock orders this against the switch, and against the same request sent twice.
        _require_consent(
            User.objects.select_for_update(no_key=True).get(pk=actor.member.user_id), channel
        )
        seen = Receipt.objects.filter(member=actor.member, digest__in=new)
        for known in seen.values_list("digest", flat=True):
            del new[known]
        conversation, _created = actor.member.conversations.get_or_create(
            channel=channel, thread=texts.label(thread), defaults={"run": run}
        )
        conversation.client = actor.client
        conversation.project = in_project or conversation.project
        conversation.confined = bool(actor.only_project)
        conversation.had_messages |= bool(messages)
        if new or final:
            conversation.ended, conversation.last_heard_at = final, timezone.now()
            conversations.queue(conversation, just_said=True)
        conversation.save()

        Receipt.objects.bulk_create(Receipt(member=actor.member, digest=key) for key in new)
        for stored in new.values():
            stored.conversation = conversation
        Message.objects.bulk_create(new.values())
        for key in lost_requests:
            if Receipt.objects.get_or_create(member=actor.member, digest=key)[1]:
                notify([actor.member], Notification.Kind.HELD_SECRET)
    return len(new)


def _lost_a_request(sent: str, stored: str) -> bool:
    was_cut = len(stored) < len(sent.strip())
    return (
        was_cut and asks_to_remember(sent) and holds_secret(sent) and not asks_to_remember(stored)
    )


def _require_consent(user: User, channel: str) -> None:
    if channel == Conversation.Channel.CODING and not user.learn_from_coding:
        raise ConsentOff(
            _("Learning from coding sessions is off. Only its person can turn it on, in Profile.")
        )
