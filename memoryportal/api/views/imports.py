from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import import_shapes as shapes
from memoryportal.api.views.base import Endpoint
from memoryportal.vault.importing import storing
from memoryportal.vault.importing.following import follow
from memoryportal.vault.importing.items import Item
from memoryportal.vault.importing.preview import preview


class ImportPreview(Endpoint):
    @extend_schema(request=shapes.FilesToImport, responses=shapes.ImportPreview)
    def post(self, request: Request) -> Response:
        """The notes that these Markdown files would give. Nothing is stored."""
        options = shapes.FilesToImport.read(request.data)
        files = {file["path"]: file["text"] for file in options.pop("files")}
        return Response(shapes.ImportPreview.of(preview(self.actor, files, **options)))


class ImportNotes(Endpoint):
    @extend_schema(request=shapes.NotesToImport, responses=shapes.ImportReceipts)
    def post(self, request: Request) -> Response:
        """Hand up to 50 previewed notes to the gate. They count as one write."""
        items = [Item(**note) for note in shapes.NotesToImport.read(request.data)["notes"]]
        return Response(shapes.ImportReceipts.of({"results": storing.store(self.actor, items)}))


class ImportLinks(Endpoint):
    @extend_schema(request=shapes.LinksToImport, responses=shapes.ImportReceipts)
    def post(self, request: Request) -> Response:
        """Link imported notes to each other."""
        links = shapes.LinksToImport.read(request.data)["links"]
        results = [storing.link(self.actor, each["note"], each["targets"]) for each in links]
        return Response(shapes.ImportReceipts.of({"results": results}))


class Follow(Endpoint):
    @extend_schema(request=shapes.FilesToFollow, responses=shapes.FollowReport)
    def post(self, request: Request) -> Response:
        """Edit, add, reorder and archive notes until they say what these files say."""
        options = shapes.FilesToFollow.read(request.data)
        files = {file["path"]: file["text"] for file in options.pop("files")}
        return Response(shapes.FollowReport.of(follow(self.actor, files, **options)))
