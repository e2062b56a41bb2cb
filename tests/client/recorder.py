"""A loopback server that answers like a portal of version 0.1.0, and keeps every request."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from uuid import uuid4


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, dict(self.headers), json.loads(content or "{}"))
        self.server.requests.append(request)
        route = self.path.partition("?")[0].rpartition("/")[2]
        if script := self.server.scripts.get(route):
            script(self)
        elif self.headers["Authorization"] != f"Bearer {self.server.token}":
            self.refuse(401, "unauthenticated")
        else:
            self.answer(*self.server.usual_answer(route, request.body))

    do_POST = do_HEAD = do_GET

    def answer(self, status, body, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(content), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(content)

    def refuse(self, status, code):
        self.answer(status, {"error": {"code": code, "message": f"Refused: {code}."}})

    def log_message(self, *arguments):
        pass


class Recorder(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.token = uuid4().hex
        self.me = {"member": "ada", "workspace": "acme", "token": "agent"}
        self.switch = True
        self.requests, self.accepted = [], []
        # By the last word of the path: functions that answer in place of the usual way.
        self.scripts = {}
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""

    def usual_answer(self, route, body):
        if route == "me":
            return 200, {**self.me, "learn_from_coding": self.switch}
        if route == "projects":
            return 200, {"results": [{"slug": "api"}, {"slug": "billing"}]}
        if route == "runs":
            return 201, {"id": 41, "context": f"<memory>Notes of {body.get('project')}.</memory>"}
        if route == "sync":
            return 404, {"error": {"code": "not_found", "message": "There is no such route."}}
        if route == "mcp":
            reply = {"jsonrpc": "2.0", "id": body.get("id"), "result": {}}
            return (200, reply) if "id" in body else (202, b"")
        self.accepted.append(body)
        return 202, b""

    def fail(self, *routes):
        self.scripts |= dict.fromkeys(routes, lambda handler: handler.answer(502, b"Bad gateway"))

    def bodies(self, route):
        return [request.body for request in self.requests if request.path.endswith(route)]

    @property
    def texts(self):
        return [message["text"] for body in self.accepted for message in body["messages"]]
