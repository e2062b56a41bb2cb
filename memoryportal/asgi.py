"""MCP on its own path, and Django for the rest.

Django runs as WSGI on a few threads, which serves several times what its ASGI handler does.
"""

import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from starlette.types import ASGIApp, Receive, Scope, Send

from memoryportal.server.bodies import ReadBodyFirst

# Each holds one database connection.
THREADS = 6


def build() -> ASGIApp:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memoryportal.settings")
    django: Any = WSGIMiddleware(get_wsgi_application(), workers=THREADS)  # type: ignore[arg-type]
    # These need Django to be set up.
    from memoryportal.api.errors import body_limit
    from memoryportal.mcp.server import PATH, McpApp, may_upload

    mcp = McpApp()

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        for_mcp = scope["type"] == "lifespan" or scope["path"] in (PATH, f"{PATH}/")
        await (mcp if for_mcp else django)(scope, receive, send)

    return ReadBodyFirst(route, limit_for=body_limit, is_known=may_upload)


application = build()
