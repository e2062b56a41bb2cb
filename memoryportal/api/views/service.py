from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import inputs, outputs
from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from memoryportal.background import health, jobs


class Me(Endpoint):
    @extend_schema(responses=outputs.Me)
    def get(self, request: Request) -> Response:
        """Whose token this is."""
        return Response(outputs.Me.of(self.actor))


class Status(Endpoint):
    @extend_schema(responses=outputs.ServiceStatus)
    def get(self, request: Request) -> Response:
        """Whether the local model is ready, and how much work waits for it."""
        state, pending = health.model_status().state, jobs.pending_count(self.actor.workspace)
        return Response(outputs.ServiceStatus.of({"model": state, "pending": pending}))


class Projects(Endpoint):
    @extend_schema(parameters=[inputs.PageQuery], responses=page_of(outputs.Project))
    def get(self, request: Request) -> Response:
        """The workspace's projects."""
        return self.page(self.actor.projects, outputs.Project)


class Notifications(Endpoint):
    @extend_schema(parameters=[inputs.PageQuery], responses=page_of(outputs.Notification))
    def get(self, request: Request) -> Response:
        """Your notifications, newest first."""
        return self.page(self.actor.member.notifications.all(), outputs.Notification)


def healthz(request: HttpRequest) -> JsonResponse:
    """Healthy as long as notes can be read and written, which they can without the worker."""
    try:
        worker = health.living_workers().exists()
    except DatabaseError:
        return JsonResponse({"database": False, "worker": False}, status=503)
    return JsonResponse({"database": True, "worker": worker})
