"""The shape of an import's requests and answers."""

from typing import Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    ListField,
)

from memoryportal.core import limits
from memoryportal.core.serializers import Choice, Content, Flag, Input, Items, Number, Output, Text
from memoryportal.imports.actions import LARGEST_BATCH, Outcome
from memoryportal.imports.follow import Action
from memoryportal.workspaces.models import ScopeKind
from notes.placements import Placement
from notes.serializers import end, globs


class MarkdownFileSerializer(Input):
    path = Text(required=True, help_text="From the root of its repository or vault, with slashes.")
    text = Content(max_length=limits.IMPORT_BODY)


class FilesToImportSerializer(Input):
    files = Items(MarkdownFileSerializer(), limits.IMPORT_FILES, required=True)
    scope = Choice(ScopeKind.values, help_text="Default: the project if given, else personal.")
    project = Text(help_text="A project's slug. Exported notes keep their own scope and project.")
    pinned = Flag(required=False, help_text="Pin every note. Needs a person token.")


class FilesToFollowSerializer(Input):
    files = Items(
        MarkdownFileSerializer(),
        limits.IMPORT_FILES,
        required=True,
        help_text="All of the repository's instruction files.",
    )
    project = Text(help_text="A project's slug. Without one the notes are the workspace's.")
    repository = Text(help_text="Its remote address, which tells it from others.")
    beside_others = Flag(required=False, help_text="These notes may follow several repositories.")
    pinned = Flag(required=False, help_text="Write as the admin whose person token this is.")
    check = Flag(required=False, help_text="Only say what would change.")


class PlaceInFileSerializer(Input):
    file = Text()
    position = Number(min_value=0)
    joint = Text()
    instructs = Flag(required=False)
    line_marks = Text(max_length=limits.SECTION)


class NoteToImportSerializer(Input):
    file = Text(required=True)
    line = Number(required=True)
    text = Text(required=True)
    scope = Choice(ScopeKind.values)
    project = Text()
    kind = Text()
    rationale = Text()
    topic = Text()
    pinned = Flag(required=False, help_text="Kept only if this token may pin in that scope.")
    confirmed = Flag(required=False, help_text="Likewise.")
    resources = Items(Text(), limits.LINKS)
    section = Text()
    paths = globs()
    expires_at = end()
    placement = PlaceInFileSerializer(required=False, help_text="As the preview gave it.")
    note = Number(help_text="Likewise.")

    def to_internal_value(self, data: Any) -> Any:
        """A note may be sent back as the preview gave it."""
        if isinstance(data, dict):
            data = {name: data[name] for name in data.keys() - {"links", "unchecked"}}
        values = super().to_internal_value(data)
        place = {"section": values.pop("section", ""), **values.pop("placement", {})}
        return {**values, "placement": Placement(**place)}


class NotesToImportSerializer(Input):
    notes = Items(NoteToImportSerializer(), LARGEST_BATCH, required=True)


class NoteLinksSerializer(Input):
    note = Number(required=True)
    targets = Items(Number(), limits.RESULTS, required=True)


class LinksToImportSerializer(Input):
    links = Items(NoteLinksSerializer(), LARGEST_BATCH, required=True)


class FoundPlaceSerializer(Output):
    file = CharField()
    position = IntegerField()
    joint = CharField(help_text="Unless blank, it travels with the note before it.")
    instructs = BooleanField(help_text="The file is one that coding agents load.")
    line_marks = CharField()


class FoundNoteSerializer(Output):
    file = CharField()
    line = IntegerField()
    text = CharField()
    scope = ChoiceField(ScopeKind.values)
    project = CharField(allow_null=True)
    kind = CharField(help_text="Blank if the model is to guess it.")
    rationale = CharField()
    topic = CharField(help_text="Blank if the model is to file it.")
    pinned = BooleanField()
    confirmed = BooleanField()
    unchecked = BooleanField(help_text="Store it after the pins, so that it waits for its check.")
    resources = ListField(child=CharField())
    links = ListField(child=CharField(), help_text="The files of the notes that it links to.")
    section = CharField(help_text="The headings above it.")
    paths = ListField(child=CharField())
    expires_at = DateTimeField(allow_null=True)
    placement = FoundPlaceSerializer()
    note = IntegerField(allow_null=True, help_text="The note that it is in memory, if any.")


class SkippedPartSerializer(Output):
    file = CharField()
    line = IntegerField(allow_null=True, help_text="Null for a whole file.")
    reason = CharField()


class ImportPreviewSerializer(Output):
    new = FoundNoteSerializer(many=True)
    to_pin = FoundNoteSerializer(many=True, help_text="In memory already, but not pinned.")
    known = FoundNoteSerializer(
        many=True, help_text="In memory, or merged, reworded or put away since."
    )
    to_place = FoundNoteSerializer(
        many=True, help_text="Known, with another heading or place. Send them too."
    )
    skipped = SkippedPartSerializer(many=True)
    notices = ListField(child=CharField())
    excess = IntegerField(help_text="At least so many new notes will meet a ceiling.")


class ImportReceiptSerializer(Output):
    outcome = ChoiceField([outcome.value for outcome in Outcome])
    note = IntegerField(source="note_id", allow_null=True)
    message = CharField()


class ImportReceiptsSerializer(Output):
    results = ImportReceiptSerializer(many=True, help_text="In the order of the request.")


class FollowedChangeSerializer(Output):
    action = ChoiceField([action.value for action in Action])
    file = CharField()
    line = IntegerField(allow_null=True, help_text="Null if the line is gone.")
    note = IntegerField(source="note_id", allow_null=True)


class FollowReportSerializer(Output):
    changes = FollowedChangeSerializer(many=True)
    unchanged = IntegerField()
    skipped = SkippedPartSerializer(many=True, help_text="What can be no note.")
    refused = SkippedPartSerializer(many=True, help_text="Changes that the gate refused.")
    remaining = IntegerField(help_text="If not 0, send the same request again.")
