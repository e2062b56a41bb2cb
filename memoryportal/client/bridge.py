"""Relays MCP from standard input to the portal.

An agent's own HTTP configuration pairs a URL from the repository with the person's token, so one
commit could send that token anywhere. Here the token picks the URL.
"""

from __future__ import annotations

import base64
import io
import json
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

from memoryportal.client import catalogue, logins
from memoryportal.client.errors import Problem, is_outage
from memoryportal.client.files import json_object
from memoryportal.client.portal import Portal
from memoryportal.client.repository import Repository
from memoryportal.client.transport import Response

Packet = dict[str, Any]

# Under the minute after which Codex gives up on a tool.
DEADLINE_SECONDS = 55
# For a question that the catalogue can answer. Codex waits ten seconds for a server to start.
CATALOGUE_SECONDS = 2
PARSE_ERROR, INTERNAL_ERROR = -32700, -32603
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
HANDSHAKE_REVISIONS, STATELESS_REVISION = ("2025-06-18", "2025-11-25"), "2026-07-28"


class Bridge:
    def __init__(self, folder: Path, output: IO[bytes]) -> None:
        self.folder, self.output = folder, output
        self.writing = threading.Lock()
        # What the handshake of the 2025 revisions agreed on.
        self.agreed: dict[str, str] = {}

    def serve(self, lines: Iterable[bytes]) -> None:
        with ThreadPoolExecutor(max_workers=8) as pool:
            for line in lines:
                packet = json_object(line)
                if not packet:
                    if line.strip():
                        self._write(_error(None, PARSE_ERROR, "That line is no JSON-RPC message."))
                elif packet.get("method") == "initialize":
                    self._relay(packet)
                else:
                    pool.submit(self._relay, packet)

    def _relay(self, packet: Packet) -> None:
        try:
            replies = self._forward(packet)
        except (Problem, OSError) as problem:
            message = f"Memory is unavailable. {problem}"
            replies = [_error(packet["id"], INTERNAL_ERROR, message)] if _is_request(packet) else []
        for reply in replies:
            self._write(reply)

    def _forward(self, packet: Packet) -> list[Packet]:
        # Looked up each time, so that a new token works without restarting the agent.
        link = Repository.around(self.folder).link()
        portal = logins.portal_for(link)
        path = f"/mcp?project={link.project}" if link and link.project else "/mcp"
        question = _question(packet)
        known = catalogue.recall(portal.url, question) if question else None
        try:
            seconds = CATALOGUE_SECONDS if known else DEADLINE_SECONDS
            return self.exchange(portal, path, packet, seconds=seconds)
        except Problem as problem:
            if not (known and is_outage(problem)):
                raise
        # An agent asks for the tools once. Without an answer it would have none all session.
        answer = {"jsonrpc": "2.0", "id": packet["id"], "result": known}
        self._agree(packet, answer, session=uuid4().hex)
        return [answer]

    def exchange(
        self, portal: Portal, path: str, packet: Packet, *, seconds: float
    ) -> list[Packet]:
        body, headers = json.dumps(packet).encode(), self._headers(packet)
        response = portal.request("POST", path, body, headers, seconds=seconds)
        if not _is_request(packet):
            return []
        replies = [reply for reply in _packets(response) if "jsonrpc" in reply]
        answer = next((reply for reply in replies if "method" not in reply), None)
        if answer is None or (response.status >= 500 and _question(packet)):
            raise portal.refusal(response)
        # An error about the request as a whole comes without its id.
        answer["id"] = packet["id"]
        self._agree(packet, answer, session=response.headers.get("mcp-session-id", ""))
        if (question := _question(packet)) and isinstance(result := answer.get("result"), dict):
            catalogue.keep(portal.url, question, result)
        return replies

    def _agree(self, packet: Packet, answer: Packet, *, session: str) -> None:
        if packet["method"] == "initialize":
            version = _field(answer, "result", "protocolVersion")
            agreed = {"MCP-Protocol-Version": version, "Mcp-Session-Id": session}
            self.agreed = {name: value for name, value in agreed.items() if value}

    def _headers(self, packet: Packet) -> dict[str, str]:
        headers = {"Accept": "application/json, text/event-stream"}
        if version := _field(packet, "params", "_meta", VERSION_KEY):
            headers |= {"MCP-Protocol-Version": version, "Mcp-Method": _field(packet, "method")}
            if name := _field(packet, "params", "name") or _field(packet, "params", "uri"):
                headers["Mcp-Name"] = _header_safe(name)
        elif packet.get("method") != "initialize":
            headers |= self.agreed
        return headers

    def _write(self, packet: Packet) -> None:
        with self.writing:
            self.output.write(json.dumps(packet).encode() + b"\n")
            self.output.flush()


def fill_catalogue(portal: Portal) -> None:
    """Ask what an agent asks at its start, in each revision of MCP that agents speak."""
    about = {"name": "memoryctl", "version": "1"}
    meta = {
        VERSION_KEY: STATELESS_REVISION,
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": about,
    }
    asked: list[tuple[str, Packet]] = [
        ("initialize", {"protocolVersion": revision, "capabilities": {}, "clientInfo": about})
        for revision in HANDSHAKE_REVISIONS
    ]
    asked += [
        ("tools/list", {}),
        ("server/discover", {"_meta": meta}),
        ("tools/list", {"_meta": meta}),
    ]
    bridge = Bridge(Path(), io.BytesIO())
    with suppress(Problem):
        for method, params in asked:
            packet = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            bridge.exchange(portal, "/mcp", packet, seconds=15)


def _question(packet: Packet) -> str:
    """The name under which the catalogue has its answer. Blank for a call that needs the portal."""
    if not _is_request(packet) or packet["method"] not in catalogue.METHODS:
        return ""
    revision = _field(packet, "params", "_meta", VERSION_KEY)
    return f"{packet['method']} {revision or _field(packet, 'params', 'protocolVersion')}".strip()


def _packets(response: Response) -> list[Packet]:
    if "text/event-stream" not in response.headers.get("content-type", ""):
        return [json_object(response.body)]
    events = response.body.replace(b"\r\n", b"\n").split(b"\n\n")
    return [
        json_object(b"\n".join(row[5:] for row in event.split(b"\n") if row.startswith(b"data:")))
        for event in events
    ]


def _is_request(packet: Packet) -> bool:
    return "id" in packet and "method" in packet


def _field(value: object, *path: str) -> str:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def _header_safe(value: str) -> str:
    if value.isascii() and value.isprintable():
        return value
    return f"=?base64?{base64.b64encode(value.encode(errors='replace')).decode()}?="


def _error(request_id: object, code: int, message: str) -> Packet:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}
