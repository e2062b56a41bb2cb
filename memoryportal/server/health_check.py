"""Answers a health check in time, though the database has frozen and holds every thread."""

import asyncio

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PATH = "/healthz"
DEADLINE_SECONDS = 3
SILENT = {"database": False, "worker": False, "workers": 0, "heartbeat_age": None}


class WithDeadline:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._overdue: set[asyncio.Future[None]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: list[Message] = []

        async def keep(message: Message) -> None:
            answer.append(message)

        # A check that hangs cannot be ended, so no others are lined up behind it.
        if not self._overdue:
            check = asyncio.ensure_future(self._app(scope, receive, keep))
            await asyncio.wait([check], timeout=DEADLINE_SECONDS)
            if check.done():
                check.result()
                for message in answer:
                    await send(message)
                return
            self._overdue.add(check)
            check.add_done_callback(self._overdue.discard)
        await JSONResponse(SILENT, status_code=503)(scope, receive, send)
