"""One HTTP request on one connection, with no redirects and no proxies.

Importing http.client would take longer than all the rest of the session-start hook.
"""

from __future__ import annotations

import socket
from collections.abc import Mapping
from typing import IO, NamedTuple
from urllib.parse import SplitResult, urlsplit

MAX_BODY_BYTES = 20_000_000
MAX_LINE_BYTES = 65_536
MAX_HEADERS = 200


class Response(NamedTuple):
    status: int
    headers: dict[str, str]  # names in lower case
    body: bytes


def exchange(
    method: str, url: str, headers: Mapping[str, str], body: bytes, *, timeout: float
) -> Response:
    """Raise OSError if the network fails, and ValueError if either side is not valid HTTP."""
    address = urlsplit(url)
    fields = {"Host": address.netloc, "Connection": "close", "Content-Length": len(body), **headers}
    target = address.path + (f"?{address.query}" if address.query else "")
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
    if not all(line.isascii() and line.isprintable() for line in lines):
        raise ValueError("a header holds a character that HTTP does not allow")
    with _connect(address, timeout) as connection, connection.makefile("rb") as stream:
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
        status, received = _read_head(stream)
        while status < 200:
            status, received = _read_head(stream)
        return Response(status, received, _read_body(stream, received))


def _connect(address: SplitResult, timeout: float) -> socket.socket:
    secure = address.scheme == "https"
    port = address.port or (443 if secure else 80)
    connection = socket.create_connection((address.hostname, port), timeout)
    if not secure:
        return connection
    import ssl

    with connection:
        return ssl.create_default_context().wrap_socket(
            connection, server_hostname=address.hostname
        )


def _read_head(stream: IO[bytes]) -> tuple[int, dict[str, str]]:
    version, _, rest = _read_line(stream).partition(" ")
    if not version.startswith("HTTP/1.") or not rest[:3].isdigit():
        raise ValueError("the answer is not HTTP")
    headers: dict[str, str] = {}
    for _count in range(MAX_HEADERS):
        if not (line := _read_line(stream)):
            return int(rest[:3]), headers
        name, _, value = line.partition(":")
        headers[name.lower()] = value.strip()
    raise ValueError("the answer has too many headers")


def _read_body(stream: IO[bytes], headers: Mapping[str, str]) -> bytes:
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body = bytearray()
        while size := int(_read_line(stream).partition(";")[0], 16):
            body += _read_exactly(stream, size, room=MAX_BODY_BYTES - len(body))
            _read_line(stream)
        return bytes(body)
    if "content-length" in headers:
        return _read_exactly(stream, int(headers["content-length"]), room=MAX_BODY_BYTES)
    return stream.read(MAX_BODY_BYTES)


def _read_exactly(stream: IO[bytes], size: int, *, room: int) -> bytes:
    if not 0 <= size <= room:
        raise ValueError("the answer is too large")
    if len(content := stream.read(size)) < size:
        raise ValueError("the answer was cut short")
    return content


def _read_line(stream: IO[bytes]) -> str:
    if not (line := stream.readline(MAX_LINE_BYTES)).endswith(b"\n"):
        raise ValueError("the answer was cut short")
    return line.decode("latin-1").rstrip("\r\n")
