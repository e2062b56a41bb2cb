from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import vault_shapes as shapes
from memoryportal.api.views.base import Endpoint
from memoryportal.vault import exporting, identity, receiving


class Vault(Endpoint):
    @extend_schema(responses=shapes.VaultState)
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
        return Response(shapes.VaultState.of(state))


class VaultFiles(Endpoint):
    @extend_schema(request=shapes.VaultContents, responses=shapes.VaultDifference)
    def post(self, request: Request) -> Response:
        """The files to write and to remove, given those that a vault has. It changes nothing."""
        values = shapes.VaultContents.read(request.data)
        values["known"] = [exporting.Known(**file) for file in values.get("known", [])]
        # Taken first: a change in between must not pass for one that the vault has.
        revision = identity.revision_for(self.actor)
        difference = exporting.difference(self.actor, **values)
        return Response(shapes.VaultDifference.of({"revision": revision, **difference._asdict()}))


class VaultChanges(Endpoint):
    @extend_schema(request=shapes.VaultChanges, responses=shapes.VaultResults)
    def post(self, request: Request) -> Response:
        """Hand in new, edited and deleted files. Each has its own result, in the same order."""
        values = shapes.VaultChanges.read(request.data)
        actor = receiving.syncing_as(self.actor, values["workspace"], values.get("as_person"))
        results = [
            receiving.receive(actor, receiving.Change(**change), attempt=values["attempt"])
            for change in values["changes"]
        ]
        return Response(shapes.VaultResults.of({"results": results}))


class VaultLinks(Endpoint):
    @extend_schema(request=shapes.VaultLinkChanges, responses=shapes.VaultResults)
    def post(self, request: Request) -> Response:
        """Add and drop links between notes."""
        values = shapes.VaultLinkChanges.read(request.data)
        actor = receiving.syncing_as(self.actor, values["workspace"], values.get("as_person"))
        results = [receiving.receive_links(actor, **change) for change in values["changes"]]
        return Response(shapes.VaultResults.of({"results": results}))
