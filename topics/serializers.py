from rest_framework.serializers import (
    BooleanField,
    CharField,
    IntegerField,
)

from memoryportal.core.serializers import (
    Input,
    Number,
    Output,
    Text,
)


class NewTopicSerializer(Input):
    name = Text(required=True)
    description = Text()


class TopicEditSerializer(Input):
    name = Text()
    description = Text()


class TopicMergeSerializer(Input):
    into = Number(required=True, help_text="The id of the topic that stays.")


class TopicSerializer(Output):
    id = IntegerField()
    name = CharField()
    description = CharField()
    note_count = IntegerField()
    agent_made = BooleanField()
