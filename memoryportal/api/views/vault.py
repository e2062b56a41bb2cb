from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api.views.base import Endpoint
from memoryportal.vault import export, identity, sync
from memoryportal.vault.serializers import (
    VaultChangesSerializer,
    VaultContentsSerializer,
    VaultDifferenceSerializer,
    VaultLinkChangesSerializer,
    VaultResultsSerializer,
    VaultStateSerializer,
)


class Vault(Endpoint):
    @extend_schema(responses=VaultStateSerializer)
    def get(self, request: Request) -> Response:
        """Whose vault this token syncs, and whether anything has changed."""
        actor = self.actor
        state = {
            "workspace": actor.workspace.slug,
            "mark": identity.mark_of(actor.workspace),
            "member": str(actor.member),
            "person": actor.is_person,
            "revision": identity.revision_for(actor),
        }
        return Response(VaultStateSerializer.of(state))


class VaultFiles(Endpoint):
    only_reads = True

    @extend_schema(request=VaultContentsSerializer, responses=VaultDifferenceSerializer)
    def post(self, request: Request) -> Response:
        """The files to write and to remove, given those that a vault has. It changes nothing."""
        values = VaultContentsSerializer.read(request.data)
        values["known"] = [export.Known(**file) for file in values.get("known", [])]
        # Taken first: a change in between must not pass for one that the vault has.
        revision = identity.revision_for(self.actor)
        difference = export.difference(self.actor, **values)
        return Response(
            VaultDifferenceSerializer.of({"revision": revision, **difference._asdict()})
        )


class VaultChanges(Endpoint):
    @extend_schema(request=VaultChangesSerializer, responses=VaultResultsSerializer)
    def post(self, request: Request) -> Response:
        """Hand in new, edited and deleted files. Each has its own result, in the same order."""
        values = VaultChangesSerializer.read(request.data)
        actor = sync.syncing_as(self.actor, values["workspace"], values.get("as_person"))
        results = [
            sync.receive(actor, sync.Change(**change), attempt=values["attempt"])
            for change in values["changes"]
        ]
        return Response(VaultResultsSerializer.of({"results": results}))


class VaultLinks(Endpoint):
    @extend_schema(request=VaultLinkChangesSerializer, responses=VaultResultsSerializer)
    def post(self, request: Request) -> Response:
        """Add and drop links between notes."""
        values = VaultLinkChangesSerializer.read(request.data)
        actor = sync.syncing_as(self.actor, values["workspace"], values.get("as_person"))
        results = [sync.receive_links(actor, **change) for change in values["changes"]]
        return Response(VaultResultsSerializer.of({"results": results}))
