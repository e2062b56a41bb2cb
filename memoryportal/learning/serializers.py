from typing import Any

from rest_framework.serializers import (
    CharField,
    ChoiceField,
    DictField,
    IntegerField,
)

from memoryportal.core import limits
from memoryportal.core.errors import TooLong
from memoryportal.core.serializers import (
    Choice,
    Content,
    Flag,
    Input,
    Items,
    Label,
    Output,
    Text,
    Words,
)
from memoryportal.learning.models import CardEvent, Conversation
from notes import gate
from notes.serializers import (
    NewNoteSerializer,
    NoteSerializer,
)


class OneMessageSerializer(Input):
    id = Label(required=True, help_text="A message sent twice counts once.")
    text = Words(required=True, help_text="At most 20,000 characters.")


class NewMessagesSerializer(Input):
    channel = Choice(
        [Conversation.Channel.CHAT.value, Conversation.Channel.CODING.value], required=True
    )
    thread = Label(required=True, help_text="Your id for the conversation.")
    messages = Items(OneMessageSerializer(), limits.MESSAGES, refusal=TooLong, required=True)
    project = Text()
    final = Flag(required=False, help_text="The conversation is over.")


class NewCardEventSerializer(Input):
    type = Choice(CardEvent.Type.values, required=True)
    id = Label(required=True, help_text="An event sent twice counts once.")
    author = Text(help_text="A user name or e-mail address.")
    text = Words(help_text="The comment. A return from review may carry one too.")
    url = Text(help_text="A link to the comment, for the note's source.")
    item = Label(required=False, help_text="Which item failed or was completed.")
    project = Text()
    final = Flag(required=False, help_text="Evaluate the card now.")


class LearningSerializer(NewNoteSerializer):
    """A note's fields, or just its text."""

    run = None  # type: ignore[assignment]
    # The gate answers for each learning by itself.
    text, quote, rationale = Content(), Content(required=False), Content(required=False)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value({"text": data} if isinstance(data, str) else data)


class AttemptSerializer(Input):
    operation = Words(required=True, help_text="What was to be done, the same for each try.")
    approach = Words(required=True, help_text="How it was tried.")
    ok = Flag()
    error = Words()


class Texts(Items):
    def __init__(self, **options: Any) -> None:
        super().__init__(Words(), limits.MESSAGES, refusal=TooLong, **options)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value([data] if isinstance(data, str) else data)


class RunEndingSerializer(Input):
    learnings = Items(LearningSerializer(), limits.LEARNINGS, refusal=TooLong)
    feedback = Texts(required=False, help_text="What the person wrote when asking for revisions.")
    attempts = Items(AttemptSerializer(), limits.ATTEMPTS, refusal=TooLong, help_text="In order.")


REFUSED = "refused"


class OutcomeSerializer(Output):
    outcome = ChoiceField([*map(str, gate.Outcome), REFUSED])
    note = NoteSerializer(allow_null=True)
    message = CharField()
    error = DictField(allow_null=True, help_text="As `POST notes` would have given it.")


class EndingSerializer(Output):
    learnings = OutcomeSerializer(many=True, help_text="One for each learning, in order.")
    lessons = OutcomeSerializer(many=True, help_text="Those drawn from the attempts.")
    feedback = IntegerField(help_text="How many feedback texts were new.")


class AcceptedSerializer(Output):
    accepted = IntegerField(help_text="How many of the messages or events were new.")
