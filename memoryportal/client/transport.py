"""One HTTP request on one connection, with no redirects and no proxies.

Importing http.client would take longer than all the rest of the session-start hook.
"""

from __future__ import annotations

import _socket
import io

from memoryportal.client.lean import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import IO, Any

USUAL_PORTS = {"http": 80, "https": 443}
# The preview of a 20 MB import is several times that.
MAX_BODY_BYTES = 250_000_000
MAX_LINE_BYTES = 65_536
MAX_HEADERS = 200


class Response(NamedTuple):
    status: int
    headers: dict[str, str]  # names in lower case
    body: bytes


def split(url: str) -> tuple[str, str, str, int, str]:
    """The scheme, the host and port as written, the host, the port, and the rest."""
    scheme, _, rest = url.partition("://")
    place, slash, path = rest.partition("/")
    host, port = place, ""
    if ":" in place.rpartition("]")[2]:
        host, _, port = place.rpartition(":")
    if not (host.startswith("[") and host.endswith("]")) and set(host) & set("[]:"):
        raise ValueError("the host is malformed")
    if scheme.lower() not in USUAL_PORTS or not host or not 0 <= int(port or 0) < 2**16:
        raise ValueError("that is no web address")
    usual = USUAL_PORTS[scheme.lower()]
    return scheme.lower(), place, host.strip("[]"), int(port or usual), slash + path


def exchange(
    method: str, url: str, headers: Mapping[str, str], body: bytes, *, timeout: float
) -> Response:
    """Raise OSError if the network fails, and ValueError if either side is not valid HTTP."""
    scheme, place, host, port, target = split(url)
    fields = {"Host": place, "Connection": "close", "Content-Length": len(body), **headers}
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items())]
    if not all(line.isascii() and line.isprintable() for line in lines):
        raise ValueError("a header holds a character that HTTP does not allow")
    connection = (_connect_securely if scheme == "https" else _connect)(host, port, timeout)
    with io.BufferedReader(_Incoming(connection)) as stream:
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + body)
        status, received = _read_head(stream)
        while status < 200:
            status, received = _read_head(stream)
        return Response(status, received, _read_body(stream, received))


class _Incoming(io.RawIOBase):
    def __init__(self, connection: _socket.socket) -> None:
        self.connection = connection

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.connection.recv_into(buffer)

    def close(self) -> None:
        self.connection.close()
        super().close()


def _connect(host: str, port: int, timeout: float) -> _socket.socket:
    failure = OSError("the name has no address")
    for family, kind, protocol, _name, address in _socket.getaddrinfo(
        host.encode("ascii"), port, 0, _socket.SOCK_STREAM
    ):
        try:
            connection = _socket.socket(family, kind, protocol)
            connection.settimeout(timeout)
            connection.connect(address)
        except OSError as error:
            failure = error
        else:
            return connection
    raise failure


def _connect_securely(host: str, port: int, timeout: float) -> _socket.socket:
    import socket
    import ssl

    with socket.create_connection((host, port), timeout) as connection:
        return ssl.create_default_context().wrap_socket(connection, server_hostname=host)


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
