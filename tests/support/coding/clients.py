"""Each client as a person starts it, headless, with the tool calls that tests need."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from tests.support.coding.standin import Call

# `make coding-clients` fills it.
PACKAGES = Path(__file__).parents[3] / ".coding-clients/node_modules"
MISSING = "Claude Code and Codex are not installed. With Node.js and npm: make coding-clients"


class Session(NamedTuple):
    requests: list
    output: str

    @property
    def first(self):
        """What the model had before it called any tool."""
        return self.requests[0].text

    @property
    def last(self):
        return self._own[-1].text

    @property
    def results(self):
        return self._own[-1].results

    @property
    def subagent(self):
        return [request for request in self.requests if request.by_subagent][-1].text

    @property
    def _own(self):
        return [request for request in self.requests if not request.by_subagent]


class CodingClient:
    name = ""
    program_pattern = ""

    def __init__(self, laptop, model):
        self.laptop, self.model = laptop, model
        (temporary := laptop.folder / "tmp").mkdir(exist_ok=True)
        self.environment = {
            "HOME": str(laptop.home),
            "PATH": laptop.environment["PATH"],
            "TMPDIR": str(temporary),
            # The stand-in refuses to be a proxy, so nothing leaves the machine.
            "HTTPS_PROXY": model.url,
            "NO_PROXY": "127.0.0.1",
        }

    @classmethod
    def program(cls):
        return next(PACKAGES.glob(cls.program_pattern), None)

    def run(self, arguments, steps, *, cwd=None, subagent_steps=(), environment=None):
        self.model.requests = []
        self.model.script, self.model.subagent_script = list(steps), list(subagent_steps)
        done = subprocess.run(
            [self.program(), *arguments],
            cwd=cwd or self.laptop.repository,
            env=self.environment | (environment or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0 and not self.model.script, done.stdout + done.stderr
        return Session(self.model.requests, done.stdout + done.stderr)


class ClaudeCode(CodingClient):
    name = "claude"
    program_pattern = "@anthropic-ai/claude-code-*/claude"

    def __init__(self, laptop, model):
        super().__init__(laptop, model)
        key = uuid4().hex
        self.environment |= {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": key,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [key[-20:]]},
            "projects": {str(laptop.repository): {"hasTrustDialogAccepted": True}},
        }
        (laptop.home / ".claude.json").write_text(json.dumps(state))

    def ask(self, prompt, *steps, resume=False, flags=(), **options):
        # Not the memory's tools, which must be allowed by what install wrote.
        allowed = ("--allowedTools", "Read,Edit,Write,Bash")
        resuming = ["--continue"] * resume
        return self.run(["-p", prompt, *resuming, *flags, *allowed], steps, **options)

    def compact_and_ask(self, prompt):
        self.ask("/compact", resume=True)
        return self.ask(prompt, resume=True)

    def read(self, name):
        return Call("Read", {"file_path": str(self.laptop.repository / name)})

    def create(self, name):
        return Call("Write", {"file_path": str(self.laptop.repository / name), "content": "new\n"})

    def shell(self, command):
        return Call("Bash", {"command": command})

    def memory(self, tool, **arguments):
        return Call(f"mcp__memoryportal__{tool}", arguments)

    def delegate(self, kind="general-purpose"):
        task = {"description": "Look", "prompt": "Look around.", "run_in_background": False}
        return [Call("Agent", {**task, "subagent_type": kind})]


class Codex(CodingClient):
    name = "codex"
    program_pattern = "@openai/codex-*/vendor/*/bin/codex"

    def __init__(self, laptop, model):
        super().__init__(laptop, model)
        (laptop.home / ".codex").mkdir(exist_ok=True)
        (laptop.home / ".codex/config.toml").write_text(
            'model_provider = "standin"\n'
            '[model_providers.standin]\nname = "standin"\nwire_api = "responses"\n'
            f'base_url = "{model.url}/v1"\n'
            f'[projects.{json.dumps(str(laptop.repository))}]\ntrust_level = "trusted"\n'
        )

    def ask(self, prompt, *steps, resume=False, flags=(), **options):
        resuming = ["resume", "--last"] * resume
        arguments = ["exec", "--dangerously-bypass-hook-trust", *flags, *resuming, prompt]
        return self.run(arguments, steps, **options)

    def compact_and_ask(self, prompt):
        """Codex compacts by itself, once the model reports more tokens than this limit."""
        limit = ("-c", "model_auto_compact_token_limit=100000")

        def report(tokens):
            return lambda: setattr(self.model, "input_tokens", tokens)

        steps = (report(200_000), self.shell("true"), report(1))
        return self.ask(prompt, *steps, resume=True, flags=limit)

    def read(self, name):
        return self.shell(f"cat '{self.laptop.repository / name}'")

    def create(self, name):
        patch = f"*** Begin Patch\n*** Add File: {name}\n+new\n*** End Patch\n"
        return Call("exec", f"text(await tools.apply_patch({json.dumps(patch)}))")

    def shell(self, command, **options):
        arguments = json.dumps({"cmd": command, **options})
        return Call("exec", f"text(await tools.exec_command({arguments}))")

    def memory(self, tool, **arguments):
        name = f"ALL_TOOLS.find(tool => tool.name.endsWith('memoryportal__{tool}')).name"
        return Call("exec", f"text(await tools[{name}]({json.dumps(arguments)}))")

    def delegate(self, fork_turns="none"):
        task = {"task_name": "look", "message": "Look around.", "fork_turns": fork_turns}
        return [Call("spawn_agent", task), Call("wait_agent", {"timeout_ms": 60_000})]
