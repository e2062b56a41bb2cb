"""Drives the clients through the protocols that their editor extensions use."""

import json
import subprocess
from contextlib import contextmanager


def stream_to_claude(claude, entrypoint, *messages, flags=(), steps=()):
    """Each message is its text, and the fields that the front end sets beside it."""
    claude.model.script = list(steps)
    formats = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
    rights = ("--permission-mode", "default", "--allowedTools", "Bash")
    lines = (
        {"type": "user", "message": {"role": "user", "content": [{"type": "text", "text": text}]}}
        | fields
        for text, fields in messages
    )
    subprocess.run(
        [claude.program(), *formats, *rights, *flags],
        cwd=claude.laptop.repository,
        env=claude.environment | {"CLAUDE_CODE_ENTRYPOINT": entrypoint},
        input="".join(f"{json.dumps(line)}\n" for line in lines).encode(),
        capture_output=True,
        timeout=180,
        check=True,
    )


class AppServer:
    def __init__(self, process):
        self.process = process
        self.call("initialize", clientInfo={"name": "codex_vscode", "version": "1"})

    def thread(self, action, **parameters):
        return self.call(f"thread/{action}", **parameters)["thread"]["id"]

    def type(self, thread, text):
        self.call("turn/start", threadId=thread, input=[{"type": "text", "text": text}])
        self._next_with("method", "turn/completed")

    def call(self, method, **parameters):
        request = {"id": method, "method": method, "params": parameters}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return self._next_with("id", method)["result"]

    def _next_with(self, key, value):
        return next(line for line in map(json.loads, self.process.stdout) if line.get(key) == value)


@contextmanager
def codex_editor(codex):
    with subprocess.Popen(
        ["timeout", "180", codex.program(), "app-server"],
        cwd=codex.laptop.repository,
        env=codex.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield AppServer(process)
        process.communicate()
