"""The shape of answers."""

from functools import cache
from typing import Any

from rest_framework import serializers
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    IntegerField,
    JSONField,
    ListField,
)

from memoryportal.background.models import ModelState
from memoryportal.workspaces import models as workspaces
from notes import gate
from notes import models as notes

REFUSED = "refused"


class Output(serializers.Serializer[Any]):
    @classmethod
    def of(cls, value: Any) -> dict[str, Any]:
        return _prepared(cls).to_representation(value)


@cache
def _prepared(output: type[Output]) -> Output:
    """Copying its fields costs a serializer more than using them, and using them is stateless."""
    return output()


class Attributed(Output):
    by = ChoiceField(notes.Source.By.values, source="writer")
    member = CharField(source="member.user.username", allow_null=True)
    client = CharField()
    at = DateTimeField()


class Source(Attributed):
    run = IntegerField(source="run_id", allow_null=True)
    quote = CharField(help_text="What a person said or dictated is shown to them alone.")
    dictated = BooleanField()
    channel = ChoiceField(
        notes.Source.Channel.values, allow_blank=True, help_text="Blank if it was simply posted."
    )
    place = CharField(help_text="The file, card or conversation.")
    spot = CharField(help_text="The line in the file, or the comment on the card.")
    url = CharField()


class HistoryEntry(Attributed):
    event = ChoiceField(notes.Event.values, source="kind")
    other_note = IntegerField(source="other_id", allow_null=True)
    earlier_text = CharField()
    earlier_rationale = CharField()
    earlier_kind = CharField()
    earlier_topic = CharField()
    earlier_status = CharField()
    earlier_section = CharField()
    earlier_paths = ListField(child=CharField())
    earlier_expires_at = DateTimeField(allow_null=True)


class Link(Output):
    note = IntegerField(source="note_id")
    relation = ChoiceField(notes.Link.Kind.values, source="kind")


class Note(Output):
    id = IntegerField(source="note.pk")
    text = CharField(source="note.text")
    kind = ChoiceField(notes.Kind.values, source="note.kind")
    rationale = CharField(source="note.rationale")
    section = CharField(source="note.section", help_text="The headings above it in its file.")
    paths = ListField(child=CharField(), source="note.paths")
    expires_at = DateTimeField(source="note.expires_at", allow_null=True)
    scope = ChoiceField(workspaces.ScopeKind.values, source="note.scope.kind")
    project = CharField(source="note.scope.project.slug", allow_null=True)
    topic = CharField(source="note.topic.name")
    status = ChoiceField(notes.Status.values, source="note.status")
    pinned = BooleanField(source="note.pinned")
    confirmed = BooleanField(source="note.confirmed")
    flagged = BooleanField(help_text="Another note has an open conflict with this pinned one.")
    version = IntegerField(source="note.version")
    source = Source(allow_null=True)  # type: ignore[assignment]
    sources = Source(many=True, help_text="The first 20.")
    source_count = IntegerField()
    links = Link(many=True)
    resources = ListField(child=CharField())
    superseded_by = IntegerField(source="note.superseded_by_id", allow_null=True)
    run_count = IntegerField(source="note.run_count")
    created_at = DateTimeField(source="note.created_at")


class ClosePin(Output):
    id = IntegerField()
    text = CharField()


class Decision(Output):
    outcome = ChoiceField(list(map(str, gate.Outcome)))
    note = Note()
    message = CharField(help_text="What was done differently from what you asked, if anything.")
    closest_pins = ClosePin(
        many=True, help_text="While the note is checking. It may contradict one."
    )


class Outcome(Output):
    outcome = ChoiceField([*map(str, gate.Outcome), REFUSED])
    note = Note(allow_null=True)
    message = CharField()
    error = DictField(allow_null=True, help_text="As `POST notes` would have given it.")


class Ending(Output):
    learnings = Outcome(many=True, help_text="One for each learning, in order.")
    lessons = Outcome(many=True, help_text="Those drawn from the attempts.")
    feedback = IntegerField(help_text="How many feedback texts were new.")


class Recalled(Output):
    context = CharField(help_text="The text to put in front of the model.")  # type: ignore[assignment]
    full = IntegerField()
    indexed = IntegerField()
    omitted = IntegerField()


class Run(Recalled):
    id = IntegerField(help_text="0 if the disk is full, so that the run could not be recorded.")


class FollowUp(Recalled):
    withdrawn = ListField(child=IntegerField(), help_text="Given before, and no longer in force.")


class RunSync(Output):
    id = IntegerField(help_text="The session's run. 0 without a session, or if the disk is full.")
    revision = CharField()
    copy = JSONField(allow_null=True, help_text="For memoryctl. Null if yours is current.")


class Skeleton(Output):
    context = CharField()  # type: ignore[assignment]
    pinned = IntegerField()
    omitted = IntegerField(help_text="Pinned notes that did not fit.")


class Accepted(Output):
    accepted = IntegerField(help_text="How many of the messages or events were new.")


class Resource(Output):
    key = CharField()
    project = CharField(source="project.slug", allow_null=True)


class Topic(Output):
    id = IntegerField()
    name = CharField()
    description = CharField()
    note_count = IntegerField()
    agent_made = BooleanField()


class Conflict(Output):
    id = IntegerField()
    pinned_note = Note()
    new_note = Note()
    kept = CharField(allow_null=True)
    decided_by = CharField(allow_null=True)
    message = CharField(help_text="Says so if the conflict had been closed before.")


class Notification(Output):
    id = IntegerField()
    kind = ChoiceField(workspaces.Notification.Kind.values)
    message = CharField(source="get_kind_display")
    url = CharField(help_text="The page that it leads to.")
    note = IntegerField(source="note_id", allow_null=True)
    read = BooleanField(source="is_read")
    created_at = DateTimeField()


class Me(Output):
    member = CharField(source="member.user.username")
    workspace = CharField(source="workspace.slug")
    role = ChoiceField(workspaces.Member.Role.values, source="member.role")
    token = ChoiceField(workspaces.Token.Kind.values, source="rights")
    learn_from_coding = BooleanField(source="member.user.learn_from_coding")


class Project(Output):
    slug = CharField()


class ServiceStatus(Output):
    model = ChoiceField(ModelState.values)
    pending = IntegerField(help_text="Background work that is due or running in this workspace.")
