import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from tempfile import SpooledTemporaryFile
from typing import IO

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memoryportal.core import limits

_MOST_DISCARDED = 64 * limits.MEGABYTE


async def _anyone(authorization: str) -> bool:
    return True


class ReadBodyFirst:
    """Receives a request's whole body before the application gets the request.

    A slow client then holds no thread, and a chunked body gets the length that WSGI needs. A body
    that is too long, or a large one from a stranger, is not read: the application gets the request
    without it, and refuses it by its length or its token.
    """

    def __init__(
        self,
        app: ASGIApp,
        *,
        limit_for: Callable[[str], int],
        is_known: Callable[[str], Awaitable[bool]] = _anyone,
    ) -> None:
        self.app, self.limit_for, self.is_known = app, limit_for, is_known
        # So that imports leave memory, and most threads, to the other requests.
        self.imports = asyncio.Semaphore(limits.IMPORTS_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, limit = Headers(scope=scope), self.limit_for(scope["path"])
        is_import = limit > limits.BODY and scope["method"] == "POST"
        declared = int(headers.get("content-length", 0))
        if declared > limit:
            return await self._refuse(scope, receive, send, length=declared)
        if limit > limits.BODY and not await self.is_known(headers.get("authorization", "")):
            return await self._refuse(scope, receive, send, length=0)

        with SpooledTemporaryFile(limits.BODY) as body:
            try:
                more = await _receive(receive, body, up_to=limit)
            except (ConnectionError, TimeoutError):
                return None
            if (length := body.tell()) > limit:
                return await self._refuse(scope, receive, send, length=length, more=more)
            body.seek(0)
            async with self.imports if is_import else nullcontext():
                await self.app(_with_length(scope, length), _replay(body, receive), send)
        return None

    async def _refuse(
        self, scope: Scope, receive: Receive, send: Send, *, length: int, more: bool = True
    ) -> None:
        """Answers at once, and then lets the client finish sending, so that it can read why."""

        async def nothing() -> Message:
            return {"type": "http.request"}

        async def send_and_stay(message: Message) -> None:
            await send({**message, "more_body": True})

        await self.app(_with_length(scope, length), nothing, send_and_stay)
        if more:
            with suppress(ConnectionError, TimeoutError):
                await _receive(receive, None, up_to=_MOST_DISCARDED)
        await send({"type": "http.response.body"})


async def _receive(receive: Receive, body: IO[bytes] | None, *, up_to: int) -> bool:
    """Stops once it has more than `up_to` bytes, and says whether still more is coming."""
    length, more = 0, True
    while more and length <= up_to:
        async with asyncio.timeout(limits.SILENT_UPLOAD_SECONDS):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        chunk, more = message.get("body", b""), message.get("more_body", False)
        length += body.write(chunk) if body else len(chunk)
    return more


def _replay(body: IO[bytes], afterwards: Receive) -> Receive:
    unread = [body]

    async def receive() -> Message:
        if unread:
            return {"type": "http.request", "body": unread.pop().read(), "more_body": False}
        return await afterwards()

    return receive


def _with_length(scope: Scope, length: int) -> Scope:
    framing = (b"content-length", b"transfer-encoding")
    headers = [header for header in scope["headers"] if header[0] not in framing]
    return {**scope, "headers": [*headers, (b"content-length", str(length).encode())]}
