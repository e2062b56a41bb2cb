"""A loopback server in the model's place. It keeps every request and answers from a script."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from uuid import uuid4

SUBAGENT_HEADERS = ("x-claude-code-agent-id", "x-openai-subagent")


class Call(NamedTuple):
    """A tool call. Codex's `exec` takes JavaScript, and every other tool an object."""

    name: str
    input: dict | str


class Request(NamedTuple):
    body: dict
    by_subagent: bool

    @property
    def text(self):
        """All that the model reads, but for the definitions of its tools."""
        items = self.body.get("messages") or self.body.get("input") or []
        said = [item for item in items if item.get("type") != "additional_tools"]
        return "\n".join(strings([self.body.get("system"), self.body.get("instructions"), said]))

    @property
    def results(self):
        """What the tools answered, in order."""
        blocks = [
            block
            for message in self.body.get("messages", [])
            if isinstance(message["content"], list)
            for block in message["content"]
        ]
        found = [block["content"] for block in blocks if block["type"] == "tool_result"]
        found += [item["output"] for item in self.body.get("input", []) if "output" in item]
        return ["\n".join(strings(result)) for result in found]


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        # Each step is a `Call`, or a function that is run and may return one.
        self.script, self.subagent_script = [], []
        self.input_tokens = 1

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def next_call(self, request):
        self.requests.append(request)
        script = self.subagent_script if request.by_subagent else self.script
        while script:
            step = script.pop(0)
            if call := step if isinstance(step, Call) else step():
                return call
        return None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        speak = {"/v1/messages": as_claude, "/v1/responses": as_codex}.get(self.path.split("?")[0])
        if not speak:
            return self.send_error(404)
        request = Request(body, any(name in self.headers for name in SUBAGENT_HEADERS))
        events = speak(body, self.server.next_call(request), self.server.input_tokens)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, data in events:
            self.wfile.write(
                f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n".encode()
            )
        return None

    def log_message(self, *arguments):
        pass


def as_claude(body, call, input_tokens):
    usage = {"input_tokens": input_tokens, "output_tokens": 1}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": call.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "content": []}
    reason = "tool_use" if call else "end_turn"
    return [
        ("message_start", {"message": {**message, "model": body["model"], "usage": usage}}),
        ("content_block_start", {"index": 0, "content_block": block}),
        ("content_block_delta", {"index": 0, "delta": delta}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": reason}, "usage": usage}),
        ("message_stop", {}),
    ]


def as_codex(body, call, input_tokens):
    if not call:
        said = [{"type": "output_text", "text": "Done."}]
        item = {"type": "message", "role": "assistant", "content": said}
    elif call.name == "exec":
        item = {"type": "custom_tool_call", "call_id": uuid4().hex, **call._asdict()}
    else:
        item = {"type": "function_call", "call_id": uuid4().hex, "namespace": "collaboration"}
        item |= {"name": call.name, "arguments": json.dumps(call.input)}
    usage = {"input_tokens": input_tokens, "output_tokens": 1, "total_tokens": input_tokens + 1}
    return [
        ("response.output_item.done", {"item": item}),
        ("response.completed", {"response": {"id": uuid4().hex, "usage": usage}}),
    ]
