"""Every failure leaves as `{"error": {"code", "message"}}`."""

from collections.abc import Callable, Iterator
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from rest_framework import exceptions
from rest_framework.response import Response

from memoryportal.core.errors import Refusal

BY_STATUS = {
    400: ("invalid", "The request is malformed, or its Host is not one that this portal serves."),
    404: ("not_found", "There is no such route. The reference is at /api/v1/docs."),
    413: ("too_large", "The request body is over 1 MB (for imports, 20 MB). Send less at a time."),
    500: ("server_error", "The portal failed. Carry on without memory, and try again later."),
}
CODES = {400: "invalid", 401: "unauthorized", 403: "forbidden", 404: "not_found"}


def body(code: str, message: str, **details: Any) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, **details}}


def for_status(status: int) -> HttpResponse:
    return JsonResponse(body(*BY_STATUS[status]), status=status)


def for_refusal(refusal: Refusal) -> HttpResponse:
    response = JsonResponse(
        body(refusal.code, refusal.message, **refusal.details),
        status=refusal.status,
        json_dumps_params={"ensure_ascii": False},
    )
    if seconds := refusal.details.get("retry_after"):
        response["Retry-After"] = seconds
    return response


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if isinstance(error, Refusal):
        return for_refusal(error)
    if not isinstance(error, exceptions.APIException):
        return None
    code = CODES.get(error.status_code, error.default_code)
    response = Response(body(code, " ".join(_sentences(error.detail))), error.status_code)
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    return response


def body_limit(path: str) -> int:
    is_import = path.startswith(settings.IMPORT_PATHS)
    return settings.IMPORT_MAX_SIZE if is_import else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def refuse_large_bodies(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and int(length) > body_limit(request.path):
            return for_status(413)
        return get_response(request)

    return middleware


def _sentences(detail: Any, field: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _sentences(inner, f"{field}[{name}]" if field else str(name))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _sentences(inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)
