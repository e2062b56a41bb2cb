"""The shape of the vault's requests and answers."""

from rest_framework.serializers import BooleanField, CharField, IntegerField, ListField

from memoryportal.api.inputs import Flag, Input, Items, Number, Text
from memoryportal.api.outputs import Output
from memoryportal.client.vault.layout import LARGEST_NOTE_FILE
from memoryportal.core import limits
from memoryportal.vault.results import Outcome

MOST_CHANGES = limits.VAULT_CHANGES


class VaultWrite(Input):
    workspace = Text(required=True, help_text="The `mark` of the workspace that the ids are from.")
    as_person = Flag(required=False, help_text="Needs a person token. Default: an agent's rights.")


class VaultChange(Input):
    path = Text(required=True, max_length=limits.VAULT_PATH)
    content = Text(max_length=LARGEST_NOTE_FILE, help_text="Left out if the file was deleted.")
    note = Number(help_text="Left out if the file is new.")
    base = Text(max_length=LARGEST_NOTE_FILE, help_text="The file as it was last synced.")


class VaultChanges(VaultWrite):
    attempt = Text(required=True, max_length=100, help_text="Random, and the same in a retry.")
    changes = Items(VaultChange(), MOST_CHANGES, required=True)


class VaultLinkChange(Input):
    note = Number(required=True)
    add = Items(Number(), limits.RESULTS)
    drop = Items(Number(), limits.RESULTS)


class VaultLinkChanges(VaultWrite):
    changes = Items(VaultLinkChange(), MOST_CHANGES, required=True)


class VaultKnownFile(Input):
    path = Text(required=True, max_length=limits.VAULT_PATH)
    hash = Text(help_text="Git's blob id of the content.")
    note = Number()
    born_here = Flag(required=False, help_text="Keeps this personal note without `personal`.")
    extra = Text(
        max_length=2 * limits.OWN_PROPERTIES,
        help_text="The YAML of properties that the portal does not know.",
    )


class VaultContents(Input):
    known = Items(VaultKnownFile(), limits.VAULT_FILES)
    taken = Items(Text(), limits.VAULT_FILES, help_text="Names that no new file may get.")
    personal = Flag(required=False)


class VaultState(Output):
    workspace = CharField()
    mark = CharField(help_text="Tells this workspace from one of the same name elsewhere.")
    member = CharField()
    person = BooleanField(help_text="Whether this is a person token.")
    revision = CharField(help_text="While it stays the same, so do the files.")


class VaultResult(Output):
    outcome = CharField(help_text=f"One of: {', '.join(Outcome)}.")
    note = IntegerField(allow_null=True)
    notices = ListField(child=CharField())
    born_here = BooleanField()
    extra = CharField()
    link = ListField(child=CharField(), help_text="Names of files, for `vault/links`.")
    unlink = ListField(child=CharField())


class VaultResults(Output):
    results = VaultResult(many=True)


class VaultFile(Output):
    path = CharField()
    content = CharField()
    note = IntegerField(allow_null=True)


class VaultDifference(Output):
    revision = CharField()
    write = VaultFile(many=True)
    remove = ListField(child=CharField())
