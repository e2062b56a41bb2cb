"""Evaluates a conversation: a chat's instructions at once, and all else when it is quiet."""

from datetime import datetime, timedelta

from django.utils import timezone

from memoryportal.background import jobs, local_models
from memoryportal.background.models import Job
from memoryportal.judge.verdicts import Hearing, Remark
from memoryportal.learning import revisions
from memoryportal.learning.advice import advised
from memoryportal.learning.models import Conversation, Message
from memoryportal.learning.remarks import MESSAGES_A_TURN, Occasion, asks_to_remember, keep
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Notification
from memoryportal.workspaces.notifications import notify
from notes.drafts import Origin
from notes.models import Note, Source

Channel = Conversation.Channel
# A long message takes seconds to read.
CHARACTERS_A_TURN = 4_000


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

    due = conversation.messages.filter(spent=False)
    if not quiet:
        due = due.filter(heard=False) if conversation.channel == Channel.CHAT else due.none()
    read = 0
    for message in due[:MESSAGES_A_TURN]:
        if read < CHARACTERS_A_TURN:
            _evaluate_message(message, quiet=quiet)
            read += len(message.text)

    if due.exists():
        queue(conversation)
        return
    if quiet:
        conversation.messages.filter(spent=True).delete()
    if conversation.messages.exists():
        queue(conversation, quiet_at)


def _evaluate_message(message: Message, *, quiet: bool) -> None:
    conversation, judge = message.conversation, local_models.judge.require()
    earlier = conversation.messages.filter(pk__lt=message.pk)
    previous = earlier.last()
    hearing = judge.hear(message.text, _said_before(message, previous))
    changes = not message.heard and hearing.takes_back
    if changes and (waiting := earlier.filter(spent=False)[:MESSAGES_A_TURN]):
        # Facts that wait for the quiet become notes first, so that they are taken back like any.
        for each in waiting:
            _evaluate_message(each, quiet=True)
    occasion = _occasion(message)
    found = (
        revisions.find(hearing, message.text, occasion, conversation.last_taught) if changes else []
    )

    asks = asks_to_remember(message.text)
    off_the_record = hearing.hushes_the_next or (conversation.off_the_record and not asks)
    remarks = [] if off_the_record and not message.heard else _worth_keeping(hearing, message)
    instructions = [] if message.heard else [r for r in remarks if r.is_instruction]
    facts = [remark for remark in remarks if not remark.is_instruction and remark.may_be_kept]

    # Another worker, the switch or a permanent deletion may have come first.
    same = Message.objects.filter(
        pk=message.pk, text=message.text, heard=message.heard, spent=False
    )
    with locked(conversation.member.workspace):
        if not same.update(heard=True, spent=quiet or not facts):
            return
        amended = revisions.apply(found, occasion, erase=hearing.hushes)
        kept = instructions + (facts if quiet else [])
        notes = amended + [keep(r, occasion, dictated=_is_dictated(r, conversation)) for r in kept]
        taught = [note.pk for note in notes if note]
        if message.heard:
            conversation.last_taught += taught * _is_latest(message)
        else:
            conversation.last_taught, conversation.off_the_record = taught, off_the_record
        conversation.save(update_fields=["last_taught", "off_the_record"])
        _forget_spent(message, keep_it=not (hearing.hushes or off_the_record))

        if (
            asks
            and conversation.channel == Channel.CHAT
            and not (remarks or found or message.heard)
        ):
            notify([conversation.member], Notification.Kind.NOT_LASTING)


def _said_before(message: Message, previous: Message | None) -> str:
    """A message is gone once it has been evaluated, and then its note stands in for it."""
    if message.heard:
        return ""
    if previous and (previous.spent or not message.conversation.last_taught):
        return previous.text
    notes = Note.objects.filter(pk__in=message.conversation.last_taught).order_by("pk")
    return " ".join(notes.values_list("text", flat=True))


def _worth_keeping(hearing: Hearing, message: Message) -> list[Remark]:
    remarks = advised(hearing, message.text)
    if message.conversation.channel == Channel.CODING:
        # What is said of the code in passing is about the job in hand.
        return [remark for remark in remarks if remark.permanent or remark.is_instruction]
    return remarks


def _is_latest(message: Message) -> bool:
    return not message.conversation.messages.filter(pk__gt=message.pk, heard=True).exists()


def _forget_spent(message: Message, *, keep_it: bool) -> None:
    """It stays for the next one only if that has come, or if it announces one: "They wrote:"."""
    messages = message.conversation.messages
    has_next = messages.filter(pk__gt=message.pk, heard=False).exists()
    stays = keep_it and (has_next or message.text.endswith((":", "：")))
    messages.filter(spent=True).exclude(pk__in=[message.pk] if stays else []).delete()


def _is_dictated(remark: Remark, conversation: Conversation) -> bool:
    # Feedback is about the work in hand, so it takes the person's saying that it lasts.
    says_so = remark.permanent or conversation.channel == Channel.CHAT
    return remark.is_instruction and says_so and not remark.advised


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
