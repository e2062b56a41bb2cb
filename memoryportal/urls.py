import sys

from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from memoryportal.api import errors as api_errors
from memoryportal.api.views import pull_requests
from memoryportal.api.views.service import healthz, metrics
from memoryportal.core import outages
from memoryportal.site import pages
from memoryportal.site.urls import site

urlpatterns = [
    path("healthz", healthz),
    path("healthz/", healthz),
    path("metrics", metrics),
    path("hooks/pull-requests/<str:key>", pull_requests.deliver),
    path("api/v1/", include("memoryportal.api.urls")),
    path("", include("memoryportal.admin.urls")),
    path("", site.urls),
]


def _error(request: HttpRequest, status: int) -> HttpResponse:
    for_api = request.path.startswith(("/api/", "/hooks/"))
    # Here and not in the views, since middleware and authentication use the database too.
    if not (outage := outages.recognise(sys.exception())):
        return api_errors.for_status(status) if for_api else pages.error_page(request, status)
    if for_api:
        return api_errors.for_refusal(outage)
    return pages.error_page(request, outage.status, outage.message)


def handler400(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 400)


def handler403(request: HttpRequest, exception: Exception) -> HttpResponse:
    return pages.error_page(request, 403)


def handler404(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404)


def handler500(request: HttpRequest) -> HttpResponse:
    return _error(request, 500)
