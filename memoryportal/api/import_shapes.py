"""The shape of an import's requests and answers."""

from typing import Any

from rest_framework.serializers import BooleanField, CharField, ChoiceField, IntegerField, ListField

from memoryportal.api.inputs import Choice, Flag, Input, Number, Text
from memoryportal.api.outputs import Output
from memoryportal.vault.importing.storing import LARGEST_BATCH, Outcome
from memoryportal.workspaces.models import ScopeKind


class Content(Text):
    """A stray NUL costs the item that holds it, and not every file in the request."""

    def __init__(self) -> None:
        super().__init__(required=True)
        self.validators = []


class MarkdownFile(Input):
    path = Text(required=True, help_text="From the root of its repository or vault, with slashes.")
    text = Content()


class FilesToImport(Input):
    files = ListField(child=MarkdownFile())
    scope = Choice(ScopeKind.values, help_text="Default: the project if given, else personal.")
    project = Text(help_text="A project's slug. Exported notes keep their own scope and project.")
    pinned = Flag(required=False, help_text="Pin every note. Needs a person token.")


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
    resources = ListField(child=Text(), required=False)

    def to_internal_value(self, data: Any) -> Any:
        """A note may be sent back as the preview gave it."""
        if isinstance(data, dict):
            data = {name: data[name] for name in data.keys() - {"links", "unchecked"}}
        return super().to_internal_value(data)


class NotesToImport(Input):
    notes = ListField(child=NoteToImport(), max_length=LARGEST_BATCH)


class NoteLinks(Input):
    note = Number(required=True)
    targets = ListField(child=Number())


class LinksToImport(Input):
    links = ListField(child=NoteLinks(), max_length=LARGEST_BATCH)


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


class SkippedPart(Output):
    file = CharField()
    line = IntegerField(allow_null=True, help_text="Null for a whole file.")
    reason = CharField()


class ImportPreview(Output):
    new = FoundNote(many=True)
    to_pin = FoundNote(many=True, help_text="In memory already, but not pinned.")
    known = FoundNote(many=True, help_text="In memory, or merged, reworded or put away since.")
    skipped = SkippedPart(many=True)
    notices = ListField(child=CharField())
    excess = IntegerField(help_text="At least so many new notes will meet a ceiling.")


class ImportReceipt(Output):
    outcome = ChoiceField([outcome.value for outcome in Outcome])
    note = IntegerField(source="note_id", allow_null=True)
    message = CharField()


class ImportReceipts(Output):
    results = ImportReceipt(many=True, help_text="In the order of the request.")
