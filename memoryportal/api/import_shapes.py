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

from memoryportal.api.inputs import Choice, Content, Flag, Input, Items, Number, Text, end, globs
from memoryportal.api.outputs import Output
from memoryportal.core import limits
from memoryportal.vault.importing.following import Action
from memoryportal.vault.importing.storing import LARGEST_BATCH, Outcome
from memoryportal.workspaces.models import ScopeKind
from notes.placements import Placement


class MarkdownFile(Input):
    path = Text(required=True, help_text="From the root of its repository or vault, with slashes.")
    text = Content(max_length=limits.IMPORT_BODY)


class FilesToImport(Input):
    files = Items(MarkdownFile(), limits.IMPORT_FILES, required=True)
    scope = Choice(ScopeKind.values, help_text="Default: the project if given, else personal.")
    project = Text(help_text="A project's slug. Exported notes keep their own scope and project.")
    pinned = Flag(required=False, help_text="Pin every note. Needs a person token.")


class FilesToFollow(Input):
    files = Items(
        MarkdownFile(),
        limits.IMPORT_FILES,
        required=True,
        help_text="All of the repository's instruction files.",
    )
    project = Text(help_text="A project's slug. Without one the notes are the workspace's.")
    repository = Text(help_text="Its remote address, which tells it from others.")
    beside_others = Flag(required=False, help_text="These notes may follow several repositories.")
    pinned = Flag(required=False, help_text="Write as the admin whose person token this is.")
    check = Flag(required=False, help_text="Only say what would change.")


class PlaceInFile(Input):
    file = Text()
    position = Number(min_value=0)
    joint = Text()
    instructs = Flag(required=False)
    line_marks = Text(max_length=limits.SECTION)


class NoteToImport(Input):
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
    placement = PlaceInFile(required=False, help_text="As the preview gave it.")
    note = Number(help_text="Likewise.")

    def to_internal_value(self, data: Any) -> Any:
        """A note may be sent back as the preview gave it."""
        if isinstance(data, dict):
            data = {name: data[name] for name in data.keys() - {"links", "unchecked"}}
        values = super().to_internal_value(data)
        place = {"section": values.pop("section", ""), **values.pop("placement", {})}
        return {**values, "placement": Placement(**place)}


class NotesToImport(Input):
    notes = Items(NoteToImport(), LARGEST_BATCH, required=True)


class NoteLinks(Input):
    note = Number(required=True)
    targets = Items(Number(), limits.RESULTS, required=True)


class LinksToImport(Input):
    links = Items(NoteLinks(), LARGEST_BATCH, required=True)


class FoundPlace(Output):
    file = CharField()
    position = IntegerField()
    joint = CharField(help_text="Unless blank, it travels with the note before it.")
    instructs = BooleanField(help_text="The file is one that coding agents load.")
    line_marks = CharField()


class FoundNote(Output):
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
    placement = FoundPlace()
    note = IntegerField(allow_null=True, help_text="The note that it is in memory, if any.")


class SkippedPart(Output):
    file = CharField()
    line = IntegerField(allow_null=True, help_text="Null for a whole file.")
    reason = CharField()


class ImportPreview(Output):
    new = FoundNote(many=True)
    to_pin = FoundNote(many=True, help_text="In memory already, but not pinned.")
    known = FoundNote(many=True, help_text="In memory, or merged, reworded or put away since.")
    to_place = FoundNote(
        many=True, help_text="Known, with another heading or place. Send them too."
    )
    skipped = SkippedPart(many=True)
    notices = ListField(child=CharField())
    excess = IntegerField(help_text="At least so many new notes will meet a ceiling.")


class ImportReceipt(Output):
    outcome = ChoiceField([outcome.value for outcome in Outcome])
    note = IntegerField(source="note_id", allow_null=True)
    message = CharField()


class ImportReceipts(Output):
    results = ImportReceipt(many=True, help_text="In the order of the request.")


class FollowedChange(Output):
    action = ChoiceField([action.value for action in Action])
    file = CharField()
    line = IntegerField(allow_null=True, help_text="Null if the line is gone.")
    note = IntegerField(source="note_id", allow_null=True)


class FollowReport(Output):
    changes = FollowedChange(many=True)
    unchanged = IntegerField()
    skipped = SkippedPart(many=True, help_text="What can be no note.")
    refused = SkippedPart(many=True, help_text="Changes that the gate refused.")
    remaining = IntegerField(help_text="If not 0, send the same request again.")
