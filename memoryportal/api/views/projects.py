from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from memoryportal.core.serializers import PageQuery
from memoryportal.projects import cards, queries
from memoryportal.projects.serializers import (
    CardEditSerializer,
    LogEntrySerializer,
    NewLogEntrySerializer,
    ProjectCardSerializer,
)


class ProjectCards(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(ProjectCardSerializer))
    def get(self, request: Request) -> Response:
        """Each project's card: its repository, and why it exists."""
        return self.page(queries.cards(self.actor), ProjectCardSerializer)


class OneProjectCard(Endpoint):
    @extend_schema(responses=ProjectCardSerializer)
    def get(self, request: Request, key: str) -> Response:
        """The card of the project whose slug is `key`."""
        return Response(
            ProjectCardSerializer.of(queries.card_of(queries.get_project(self.actor, key)))
        )

    @extend_schema(request=CardEditSerializer, responses=ProjectCardSerializer)
    def patch(self, request: Request, key: str) -> Response:
        """Fill in a card's blanks. Changing what it already says is for admins."""
        card = cards.edit_card(self.actor, key, **CardEditSerializer.read(request.data))
        return Response(ProjectCardSerializer.of(card))


class ProjectLog(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(LogEntrySerializer))
    def get(self, request: Request, key: str) -> Response:
        """The project's close-outs, newest first."""
        project = queries.get_project(self.actor, key)
        return self.page(queries.log(self.actor).filter(project=project), LogEntrySerializer)

    @extend_schema(
        request=NewLogEntrySerializer, responses={200: LogEntrySerializer, 201: LogEntrySerializer}
    )
    def post(self, request: Request, key: str) -> Response:
        """Log a close-out. 200 with the existing entry if its commit has one."""
        entry, is_new = cards.add_entry(self.actor, key, **NewLogEntrySerializer.read(request.data))
        return Response(LogEntrySerializer.of(entry), 201 if is_new else 200)
