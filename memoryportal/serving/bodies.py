from collections.abc import Callable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_MOST_COUNTED = 64 * 1024 * 1024


class ReadBodyFirst:
    """Receives a request's whole body before the application gets the request.

    A slow client then holds no thread, and a chunked body gets the length that WSGI needs. Past
    its limit the body is only counted: it is refused by that length, and the client, having
    finished sending, can read why.
    """

    def __init__(self, app: ASGIApp, *, limit_for: Callable[[str], int]) -> None:
        self.app = app
        self.limit_for = limit_for

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        limit = self.limit_for(scope["path"])
        chunks, length, more = [], 0, True
        while more and length <= _MOST_COUNTED:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            length += len(message.get("body", b""))
            more = message.get("more_body", False)
            if length <= limit:
                chunks.append(message.get("body", b""))

        unread = [{"type": "http.request", "body": b"".join(chunks), "more_body": False}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        framing = (b"content-length", b"transfer-encoding")
        headers = [header for header in scope["headers"] if header[0] not in framing]
        headers.append((b"content-length", str(length).encode()))
        return await self.app({**scope, "headers": headers}, replay, send)
