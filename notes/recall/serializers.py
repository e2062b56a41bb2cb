from drf_spectacular.utils import extend_schema_serializer
from rest_framework.serializers import (
    CharField,
    IntegerField,
    JSONField,
    ListField,
)

from memoryportal.core.serializers import (
    Choice,
    Input,
    Items,
    Number,
    Output,
    Text,
    Words,
)
from notes import paths as note_paths
from notes.models import Run
from notes.recall.copies import MOST_REPORTED


def files() -> Items:
    help_text = "Files that the run is about, from the repository's root. Their notes come too."
    return Items(Text(), note_paths.MOST_FILES, help_text=help_text)


class ImaginedRunSerializer(Input):
    project = Text()
    query = Words(help_text="What the run is about. Relevant notes come in full first.")
    max_chars = Number(help_text="A hard cap on the context. Default: 100,000.")
    paths = files()


class NewRunSerializer(ImaginedRunSerializer):
    mode = Choice(Run.Mode.values)
    client = Text()
    session = Text(help_text="Your id for the conversation. Sending it again resumes the run.")


class FollowUpSerializer(Input):
    query = Words(help_text="What the run is doing now.")
    max_chars = Number(help_text="A hard cap on the context. Default: 100,000.")
    paths = files()


class RunSyncSerializer(Input):
    project = Text()
    revision = Text(help_text="That of the copy which you have.")
    client = Text()
    session = Text(help_text="Your id for the conversation. Without one no run starts.")
    full = Items(Number(), MOST_REPORTED, help_text="Notes that the session was given in full.")
    indexed = Items(Number(), MOST_REPORTED, help_text="And those that it was given shortened.")


class RecalledSerializer(Output):
    context = CharField(help_text="The text to put in front of the model.")  # type: ignore[assignment]
    full = IntegerField()
    indexed = IntegerField()
    omitted = IntegerField()


class RunSerializer(RecalledSerializer):
    id = IntegerField(help_text="0 if the disk is full, so that the run could not be recorded.")


@extend_schema_serializer(component_name="FollowUp")
class FollowedUpSerializer(RecalledSerializer):
    withdrawn = ListField(child=IntegerField(), help_text="Given before, and no longer in force.")


@extend_schema_serializer(component_name="RunSync")
class SyncedRunSerializer(Output):
    id = IntegerField(help_text="The session's run. 0 without a session, or if the disk is full.")
    revision = CharField()
    copy = JSONField(allow_null=True, help_text="For memoryctl. Null if yours is current.")


class SkeletonSerializer(Output):
    context = CharField()  # type: ignore[assignment]
    pinned = IntegerField()
    omitted = IntegerField(help_text="Pinned notes that did not fit.")
