from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api.views.base import Endpoint
from memoryportal.imports import actions
from memoryportal.imports.follow import follow
from memoryportal.imports.items import Item
from memoryportal.imports.preview import preview
from memoryportal.imports.serializers import (
    FilesToFollowSerializer,
    FilesToImportSerializer,
    FollowReportSerializer,
    ImportPreviewSerializer,
    ImportReceiptsSerializer,
    LinksToImportSerializer,
    NotesToImportSerializer,
)


class ImportPreview(Endpoint):
    only_reads = True

    @extend_schema(request=FilesToImportSerializer, responses=ImportPreviewSerializer)
    def post(self, request: Request) -> Response:
        """The notes that these Markdown files would give. Nothing is stored."""
        options = FilesToImportSerializer.read(request.data)
        files = {file["path"]: file["text"] for file in options.pop("files")}
        return Response(ImportPreviewSerializer.of(preview(self.actor, files, **options)))


class ImportNotes(Endpoint):
    @extend_schema(request=NotesToImportSerializer, responses=ImportReceiptsSerializer)
    def post(self, request: Request) -> Response:
        """Hand up to 50 previewed notes to the gate. They count as one write."""
        items = [Item(**note) for note in NotesToImportSerializer.read(request.data)["notes"]]
        return Response(ImportReceiptsSerializer.of({"results": actions.store(self.actor, items)}))


class ImportLinks(Endpoint):
    @extend_schema(request=LinksToImportSerializer, responses=ImportReceiptsSerializer)
    def post(self, request: Request) -> Response:
        """Link imported notes to each other."""
        links = LinksToImportSerializer.read(request.data)["links"]
        results = [actions.link(self.actor, each["note"], each["targets"]) for each in links]
        return Response(ImportReceiptsSerializer.of({"results": results}))


class Follow(Endpoint):
    @extend_schema(request=FilesToFollowSerializer, responses=FollowReportSerializer)
    def post(self, request: Request) -> Response:
        """Edit, add, reorder and archive notes until they say what these files say."""
        options = FilesToFollowSerializer.read(request.data)
        files = {file["path"]: file["text"] for file in options.pop("files")}
        return Response(FollowReportSerializer.of(follow(self.actor, files, **options)))
