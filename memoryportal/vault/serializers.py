"""The shape of the vault's requests and answers."""

from rest_framework.serializers import BooleanField, CharField, IntegerField, ListField

from memoryportal.core import limits
from memoryportal.core.serializers import Flag, Input, Items, Number, Output, Text
from memoryportal.formats.vault_layout import LARGEST_NOTE_FILE
from memoryportal.vault.results import Outcome

MOST_CHANGES = limits.VAULT_CHANGES


class VaultWriteSerializer(Input):
    workspace = Text(required=True, help_text="The `mark` of the workspace that the ids are from.")
    as_person = Flag(required=False, help_text="Needs a person token. Default: an agent's rights.")


class VaultChangeSerializer(Input):
    path = Text(required=True, max_length=limits.VAULT_PATH)
    content = Text(max_length=LARGEST_NOTE_FILE, help_text="Left out if the file was deleted.")
    note = Number(help_text="Left out if the file is new.")
    base = Text(max_length=LARGEST_NOTE_FILE, help_text="The file as it was last synced.")


class VaultChangesSerializer(VaultWriteSerializer):
    attempt = Text(required=True, max_length=100, help_text="Random, and the same in a retry.")
    changes = Items(VaultChangeSerializer(), MOST_CHANGES, required=True)


class VaultLinkChangeSerializer(Input):
    note = Number(required=True)
    add = Items(Number(), limits.RESULTS)
    drop = Items(Number(), limits.RESULTS)


class VaultLinkChangesSerializer(VaultWriteSerializer):
    changes = Items(VaultLinkChangeSerializer(), MOST_CHANGES, required=True)


class VaultKnownFileSerializer(Input):
    path = Text(required=True, max_length=limits.VAULT_PATH)
    hash = Text(help_text="Git's blob id of the content.")
    note = Number()
    born_here = Flag(required=False, help_text="Keeps this personal note without `personal`.")
    extra = Text(
        max_length=2 * limits.OWN_PROPERTIES,
        help_text="The YAML of properties that the portal does not know.",
    )


class VaultContentsSerializer(Input):
    known = Items(VaultKnownFileSerializer(), limits.VAULT_FILES)
    taken = Items(Text(), limits.VAULT_FILES, help_text="Names that no new file may get.")
    personal = Flag(required=False)


class VaultStateSerializer(Output):
    workspace = CharField()
    mark = CharField(help_text="Tells this workspace from one of the same name elsewhere.")
    member = CharField()
    person = BooleanField(help_text="Whether this is a person token.")
    revision = CharField(help_text="While it stays the same, so do the files.")


class VaultResultSerializer(Output):
    outcome = CharField(help_text=f"One of: {', '.join(Outcome)}.")
    note = IntegerField(allow_null=True)
    notices = ListField(child=CharField())
    born_here = BooleanField()
    extra = CharField()
    link = ListField(child=CharField(), help_text="Names of files, for `vault/links`.")
    unlink = ListField(child=CharField())


class VaultResultsSerializer(Output):
    results = VaultResultSerializer(many=True)


class VaultFileSerializer(Output):
    path = CharField()
    content = CharField()
    note = IntegerField(allow_null=True)


class VaultDifferenceSerializer(Output):
    revision = CharField()
    write = VaultFileSerializer(many=True)
    remove = ListField(child=CharField())
