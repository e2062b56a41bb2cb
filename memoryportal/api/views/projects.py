from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api.inputs import PageQuery
from memoryportal.api.project_shapes import CardEdit, LogEntry, NewLogEntry, ProjectCard
from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from memoryportal.projects import actions, reading


class ProjectCards(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(ProjectCard))
    def get(self, request: Request) -> Response:
        """Each project's card: its repository, and why it exists."""
        return self.page(reading.cards(self.actor), ProjectCard)


class OneProjectCard(Endpoint):
    @extend_schema(responses=ProjectCard)
    def get(self, request: Request, key: str) -> Response:
        """The card of the project whose slug is `key`."""
        return Response(ProjectCard.of(reading.card_of(reading.get_project(self.actor, key))))

    @extend_schema(request=CardEdit, responses=ProjectCard)
    def patch(self, request: Request, key: str) -> Response:
        """Fill in a card's blanks. Changing what it already says is for admins."""
        card = actions.edit_card(self.actor, key, **CardEdit.read(request.data))
        return Response(ProjectCard.of(card))


class ProjectLog(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(LogEntry))
    def get(self, request: Request, key: str) -> Response:
        """The project's close-outs, newest first."""
        project = reading.get_project(self.actor, key)
        return self.page(reading.log(self.actor).filter(project=project), LogEntry)

    @extend_schema(request=NewLogEntry, responses={200: LogEntry, 201: LogEntry})
    def post(self, request: Request, key: str) -> Response:
        """Log a close-out. 200 with the existing entry if its commit has one."""
        entry, is_new = actions.add_entry(self.actor, key, **NewLogEntry.read(request.data))
        return Response(LogEntry.of(entry), 201 if is_new else 200)
