"""How long this web process takes to answer, with the wait for a free thread."""

import time

from django.conf import settings
from django.urls import Resolver404, resolve
from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE"}

SECONDS = Histogram(
    "memoryportal_request_duration_seconds",
    "Time from a whole request to its answer.",
    ["route", "method", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)


def timed(app: ASGIApp) -> ASGIApp:
    async def timing(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        start, status = time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await app(scope, receive, noting)
        finally:
            method = scope["method"] if scope["method"] in METHODS else "other"
            labels = route_of(scope["path"]), method, f"{status // 100}xx"
            SECONDS.labels(*labels).observe(time.perf_counter() - start)

    return timing if settings.METRICS_TOKEN else app


def route_of(path: str) -> str:
    """A pattern, never the path itself, which can hold a name or a key."""
    if (path := path.rstrip("/")) in ("/mcp", "/healthz", "/metrics"):
        return path
    if not path.startswith(("/api/", "/hooks/")):
        return "pages"
    try:
        return f"/{resolve(path).route}"
    except Resolver404:
        return "unknown"
