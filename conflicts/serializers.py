from rest_framework.serializers import (
    CharField,
    IntegerField,
)

from conflicts.models import Keep
from memoryportal.core.serializers import (
    Choice,
    Input,
    Number,
    Output,
)
from notes.serializers import (
    NoteSerializer,
)


class ResolutionSerializer(Input):
    keep = Choice(Keep.values, required=True)
    version = Number(min_value=0, help_text="Of the new note, as you read it.")
    pinned_version = Number(min_value=0, help_text="And of the pinned one.")


class ClashSerializer(Output):
    pinned = CharField()
    new = CharField()


class ConflictSerializer(Output):
    id = IntegerField()
    pinned_note = NoteSerializer()
    new_note = NoteSerializer()
    clash = ClashSerializer(allow_null=True, help_text="The two sentences, while it is open.")
    kept = CharField(allow_null=True)
    decided_by = CharField(allow_null=True)
    message = CharField(help_text="Says so if the conflict had been closed before.")
