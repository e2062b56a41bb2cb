"""MCP on its own path, and Django for the rest.

Django runs as WSGI on a few threads, which serves several times what its ASGI handler does.
"""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from starlette.types import ASGIApp, Receive, Scope, Send

from memoryportal.server import health_check
from memoryportal.server.bodies import ReadBodyFirst

# Each holds one database connection.
THREADS = 6


def build() -> ASGIApp:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memoryportal.settings")
    wsgi: Any = get_wsgi_application()
    django: Any = WSGIMiddleware(wsgi, workers=THREADS)
    # On a thread of its own, so that a busy portal is not taken for a sick one.
    health: Any = WSGIMiddleware(wsgi, workers=1)
    # These need Django to be set up.
    from memoryportal.api.errors import body_limit
    from memoryportal.mcp.server import PATH, McpApp, may_upload, oauth_routes
    from memoryportal.metrics.requests import timed

    mcp = McpApp()
    by_path: dict[str, ASGIApp] = {PATH: mcp, health_check.PATH: health_check.WithDeadline(health)}
    by_path |= oauth_routes()

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        app = (
            mcp
            if scope["type"] == "lifespan"
            else by_path.get(scope["path"].removesuffix("/"), django)
        )
        await app(scope, receive, send)

    return ReadBodyFirst(timed(route), limit_for=body_limit, is_known=may_upload)


application = build()
