from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    ListField,
)

from memoryportal.core import limits
from memoryportal.core.serializers import (
    Choice,
    Flag,
    Input,
    Items,
    Moment,
    Number,
    Output,
    Query,
    Text,
    Words,
)
from memoryportal.workspaces.models import ScopeKind
from notes import filters, gate
from notes import paths as note_paths
from notes.models import Event, Kind, Link, Source, Status

# The id of a run that could not be recorded. Sent back, it counts as not given.
NO_RUN = 0


def globs() -> Items:
    help_text = "Globs as in .gitignore. With any, the note applies to those files only."
    return Items(Text(), note_paths.MOST_GLOBS, help_text=help_text)


def end() -> Text:
    return Text(allow_null=True, help_text="When it is archived: an ISO 8601 time or day, or null.")


NOT_FOR_WRITERS = frozenset({"owner", "workspace", "pinned", "confirmed", "status"})


class NewNoteSerializer(Input):
    protected = NOT_FOR_WRITERS

    text = Text(required=True, help_text="1 to 500 characters.")
    scope = Choice(ScopeKind.values, help_text="Default: the project if given, else personal.")
    project = Text(help_text="A project's slug.")
    kind = Text(help_text="rule, fact, lesson, decision, constraint or reference. Else guessed.")
    rationale = Text()
    topic = Text(help_text="A topic's name. Without one the note is filed in the background.")
    dictated = Flag(required=False, help_text="The person told you to keep this. Needs a quote.")
    quote = Text()
    run = Number(min_value=NO_RUN)
    resources = Items(Text(), limits.LINKS)
    links = Items(Number(), limits.LINKS)
    supersedes = Number(help_text="An unpinned note of the same scope that this one replaces.")
    conflicts_with = Number(help_text="A note that this one contradicts.")
    paths = globs()
    expires_at = end()


def seen_version() -> Number:
    return Number(min_value=0, help_text="The version you read. Refused if it is outdated.")


class SeenSerializer(Input):
    version = seen_version()


class NoteEditSerializer(SeenSerializer):
    protected = NOT_FOR_WRITERS | {"scope", "project", "dictated"}

    text = Text()
    kind = Text()
    rationale = Text()
    topic = Text()
    paths = globs()
    expires_at = end()


class RestoringSerializer(SeenSerializer):
    expires_at = end()


class SharingSerializer(SeenSerializer):
    project = Text(help_text="Leave out to share with the whole workspace.")


class ResourceOwnerSerializer(Input):
    project = Text(help_text="Leave out to say that it belongs to no project.")


class SeenQuery(Query):
    version = seen_version()


class RunQuery(Query):
    run = Number(min_value=NO_RUN, help_text="The run that reads, so that the note counts as used.")


class ProjectQuery(Query):
    project = Text(help_text="The project that you work in.")


class RulesQuery(ProjectQuery, RunQuery):
    resource = Text(required=True)


class NoteQuery(RunQuery):
    q = Words(help_text="Words or a question, in any language.")
    status = Choice([*Status.values, filters.CURRENT, filters.ANY_STATUS])
    kind = Text()
    topic = Text()
    scope = Choice(ScopeKind.values)
    project = Text()


class AttributedSerializer(Output):
    by = ChoiceField(Source.By.values, source="writer")
    member = CharField(source="member.user.username", allow_null=True)
    client = CharField()
    at = Moment()


class SourceSerializer(AttributedSerializer):
    run = IntegerField(source="run_id", allow_null=True)
    quote = CharField(help_text="What a person said or dictated is shown to them alone.")
    dictated = BooleanField()
    channel = ChoiceField(
        Source.Channel.values, allow_blank=True, help_text="Blank if it was simply posted."
    )
    place = CharField(help_text="The file, card or conversation.")
    spot = CharField(help_text="The line in the file, or the comment on the card.")
    url = CharField()


class HistoryEntrySerializer(AttributedSerializer):
    event = ChoiceField(Event.values, source="kind")
    other_note = IntegerField(source="other_id", allow_null=True)
    earlier_text = CharField()
    earlier_rationale = CharField()
    earlier_kind = CharField()
    earlier_topic = CharField()
    earlier_status = CharField()
    earlier_section = CharField()
    earlier_paths = ListField(child=CharField())
    earlier_expires_at = DateTimeField(allow_null=True)


class LinkSerializer(Output):
    note = IntegerField(source="note_id")
    relation = ChoiceField(Link.Kind.values, source="kind")


class NoteSerializer(Output):
    id = IntegerField(source="note.pk")
    text = CharField(source="note.text")
    kind = ChoiceField(Kind.values, source="note.kind")
    rationale = CharField(source="note.rationale")
    section = CharField(source="note.section", help_text="The headings above it in its file.")
    paths = ListField(child=CharField(), source="note.paths")
    expires_at = DateTimeField(source="note.expires_at", allow_null=True)
    scope = ChoiceField(ScopeKind.values, source="note.scope.kind")
    project = CharField(source="note.scope.project.slug", allow_null=True)
    topic = CharField(source="note.topic.name")
    status = ChoiceField(Status.values, source="note.status")
    pinned = BooleanField(source="note.pinned")
    confirmed = BooleanField(source="note.confirmed")
    flagged = BooleanField(help_text="Another note has an open conflict with this pinned one.")
    version = IntegerField(source="note.version")
    source = SourceSerializer(allow_null=True)  # type: ignore[assignment]
    sources = SourceSerializer(many=True, help_text="The first 20.")
    source_count = IntegerField()
    links = LinkSerializer(many=True)
    resources = ListField(child=CharField())
    superseded_by = IntegerField(source="note.superseded_by_id", allow_null=True)
    run_count = IntegerField(source="note.run_count")
    created_at = Moment(source="note.created_at")


class ClosePinSerializer(Output):
    id = IntegerField()
    text = CharField()


class DecisionSerializer(Output):
    outcome = ChoiceField(list(map(str, gate.Outcome)))
    note = NoteSerializer()
    message = CharField(help_text="What was done differently from what you asked, if anything.")
    closest_pins = ClosePinSerializer(
        many=True, help_text="While the note is checking. It may contradict one."
    )


class ResourceSerializer(Output):
    key = CharField()
    project = CharField(source="project.slug", allow_null=True)
