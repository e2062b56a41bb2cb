from django.conf import settings
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from rest_framework.request import Request
from rest_framework.response import Response

from memoryportal.api import errors
from memoryportal.api.schema import page_of
from memoryportal.api.views.base import Endpoint
from memoryportal.background import health, jobs
from memoryportal.background.serializers import ServiceStatusSerializer
from memoryportal.core import outages
from memoryportal.core.serializers import PageQuery
from memoryportal.metrics.state import REGISTRY
from memoryportal.workspaces.serializers import (
    MeSerializer,
    NotificationSerializer,
    ProjectSerializer,
)
from notes.models import Note


class Me(Endpoint):
    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        """Whose token this is."""
        return Response(MeSerializer.of(self.actor))


class Status(Endpoint):
    @extend_schema(responses=ServiceStatusSerializer)
    def get(self, request: Request) -> Response:
        """Whether the local model is ready, and how much work waits for it."""
        state, pending = health.model_status().state, jobs.pending_count(self.actor.workspace)
        return Response(ServiceStatusSerializer.of({"model": state, "pending": pending}))


class Projects(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(ProjectSerializer))
    def get(self, request: Request) -> Response:
        """The workspace's projects."""
        return self.page(self.actor.projects, ProjectSerializer)


class Notifications(Endpoint):
    @extend_schema(parameters=[PageQuery], responses=page_of(NotificationSerializer))
    def get(self, request: Request) -> Response:
        """Your notifications, newest first."""
        told = self.actor.member.notifications.all()
        if self.actor.only_project:
            told = told.filter(note_id__in=Note.objects.visible_to(self.actor).values("pk"))
        return self.page(told, NotificationSerializer)


def healthz(request: HttpRequest) -> JsonResponse:
    """Healthy as long as the database answers: notes are stored and recalled without a worker."""
    try:
        database, beats = True, list(health.living_workers().values_list("at", flat=True))
    except Error as error:
        outages.recognise(error)
        database, beats = False, []
    report = {
        "database": database,
        "worker": bool(beats),
        "workers": len(beats),
        "heartbeat_age": round((timezone.now() - max(beats)).total_seconds()) if beats else None,
    }
    return JsonResponse(report, status=200 if database else 503)


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    sent = request.headers.get("Authorization", "")
    if not constant_time_compare(sent, f"Bearer {settings.METRICS_TOKEN}"):
        refusal = errors.body("unauthorized", "Send MEMORYPORTAL_METRICS_TOKEN as a bearer token.")
        return JsonResponse(refusal, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(REGISTRY), CONTENT_TYPE_PLAIN_0_0_4)
