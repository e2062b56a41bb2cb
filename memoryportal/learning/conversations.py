"""Evaluates a conversation: a chat's instructions at once, and all else when it is quiet."""

from datetime import datetime, timedelta

from django.utils import timezone

from memoryportal.background import jobs, local_models
from memoryportal.background.models import Job
from memoryportal.judge.verdicts import Remark
from memoryportal.learning.models import Conversation, Message
from memoryportal.learning.remarks import MESSAGES_A_TURN, Occasion, asks_to_remember, keep
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Notification
from memoryportal.workspaces.notifications import notify
from notes.drafts import Origin
from notes.models import Note, Source

Channel = Conversation.Channel


def queue(
    conversation: Conversation, due_at: datetime | None = None, *, just_said: bool = False
) -> None:
    # Only the first turn is urgent, or a long chat would keep held notes waiting.
    chat_priority = Job.Priority.URGENT if just_said else Job.Priority.CHECK
    jobs.enqueue(
        evaluate,
        conversation.pk,
        workspace_id=conversation.member.workspace_id,
        priority=chat_priority if conversation.channel == Channel.CHAT else Job.Priority.FILING,
        due_at=due_at,
    )


def evaluate(conversation_id: int) -> None:
    found = Conversation.objects.select_related("member__workspace", "project")
    if not (conversation := found.filter(pk=conversation_id).first()):
        return
    quiet_at = conversation.last_heard_at
    if not conversation.ended:
        quiet_at += timedelta(seconds=conversation.member.workspace.quiet_seconds)
    quiet = quiet_at <= timezone.now()

    due = conversation.messages.all()
    if not quiet:
        due = due.filter(heard=False) if conversation.channel == Channel.CHAT else due.none()
    for message in due[:MESSAGES_A_TURN]:
        _evaluate_message(message, quiet=quiet)

    if due.exists():
        queue(conversation)
    elif conversation.messages.exists():
        queue(conversation, quiet_at)


def _evaluate_message(message: Message, *, quiet: bool) -> None:
    conversation = message.conversation
    remarks = local_models.judge.require().listen(message.text)
    if conversation.channel == Channel.CODING:
        remarks = [remark for remark in remarks if remark.permanent]
    instructions = [] if message.heard else [r for r in remarks if r.is_instruction]
    facts = [remark for remark in remarks if not remark.is_instruction and remark.may_be_kept]

    # Another worker, the switch or a permanent deletion may have come first.
    same = Message.objects.filter(pk=message.pk, text=message.text, heard=message.heard)
    with locked(conversation.member.workspace):
        claimed = same.update(heard=True) if facts and not quiet else same.delete()[0]
        if claimed:
            for remark in instructions + (facts if quiet else []):
                keep(remark, _occasion(message), dictated=_is_dictated(remark, conversation))
            is_chat = conversation.channel == Channel.CHAT
            found_nothing = is_chat and not (instructions or facts or message.heard)
            if found_nothing and asks_to_remember(message.text):
                # The model reads no further than a few notes' worth.
                is_long = len(message.text) > Note.TEXT_LIMIT
                reason = Notification.Kind.TOO_LONG if is_long else Notification.Kind.NOT_LASTING
                notify([conversation.member], reason)


def _is_dictated(remark: Remark, conversation: Conversation) -> bool:
    # Feedback is about the work in hand, so it takes the person's saying that it lasts.
    return remark.is_instruction and (remark.permanent or conversation.channel == Channel.CHAT)


def _occasion(message: Message) -> Occasion:
    conversation = message.conversation
    return Occasion(
        confined=conversation.confined,
        member=conversation.member,
        client=conversation.client,
        project=conversation.project,
        origin=Origin(Source.Channel(conversation.channel), conversation.thread, message.label),
        run_id=conversation.run_id,
    )
