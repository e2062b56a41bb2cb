"""Relays MCP from standard input to the portal.

An agent's own HTTP configuration pairs a URL from the repository with the person's token, so one
commit could send that token anywhere. Here the token picks the URL.
"""

from __future__ import annotations

import base64
import json
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from memoryportal.client import logins
from memoryportal.client.errors import Problem
from memoryportal.client.files import json_object
from memoryportal.client.repository import Repository
from memoryportal.client.transport import Response

Packet = dict[str, Any]

# Under the minute after which Codex gives up on a tool.
DEADLINE_SECONDS = 55
PARSE_ERROR, INTERNAL_ERROR = -32700, -32603
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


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
        body, headers = json.dumps(packet).encode(), self._headers(packet)
        response = portal.request("POST", path, body, headers, seconds=DEADLINE_SECONDS)
        if not _is_request(packet):
            return []
        replies = [reply for reply in _packets(response) if "jsonrpc" in reply]
        answer = next((reply for reply in replies if "method" not in reply), None)
        if answer is None:
            raise portal.refusal(response)
        # An error about the request as a whole comes without its id.
        answer["id"] = packet["id"]
        if packet["method"] == "initialize":
            agreed = {
                "MCP-Protocol-Version": _field(answer, "result", "protocolVersion"),
                "Mcp-Session-Id": response.headers.get("mcp-session-id", ""),
            }
            self.agreed = {name: value for name, value in agreed.items() if value}
        return replies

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
