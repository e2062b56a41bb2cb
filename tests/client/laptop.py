"""A person's machine: a home folder of its own, real Git, and memoryctl as a process."""

import json
import os
import subprocess
import sys
from pathlib import Path

import memoryportal
from tests.support.portal import wait_until

# The client supports older Pythons than the tests run on.
PYTHON = os.environ.get("CLIENT_PYTHON", sys.executable)
ALL_CLIENTS = ("--client", "claude", "--client", "codex", "--client", "cursor")
HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
}


class Laptop:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.home = self.folder / "home of ada"
        self.home.mkdir(parents=True)
        self.own = self.home / ".memoryportal"
        self.program = [PYTHON, "-S", "-m", "memoryportal.client"]
        self.environment = {
            "HOME": str(self.home),
            **{f"XDG_{k}_HOME": str(self.home / k) for k in ("CONFIG", "DATA", "STATE", "CACHE")},
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(Path(memoryportal.__file__).parents[1]),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.repository = self.new_repository("api")

    def run(self, *command, cwd=None, stdin="", **environment):
        return subprocess.run(
            command,
            cwd=cwd or self.repository,
            env=self.environment | environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def git(self, *arguments, cwd=None):
        identity = ("-c", "user.name=Ada", "-c", "user.email=ada@example.com")
        done = self.run("git", *identity, *arguments, cwd=cwd)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def new_repository(self, name):
        (root := self.folder / name).mkdir(parents=True)
        self.git("init", "-q", "--template=", cwd=root)
        return root

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work")

    def memoryctl(self, *arguments, **options):
        done = self.run(*self.program, *arguments, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def install(self, portal, *arguments, status=0, **options):
        """Without questions, for project api and every client, unless the arguments say more."""
        clients = () if "--client" in arguments else ALL_CLIENTS
        project = () if "--project" in arguments else ("--project", "api")
        done = self.memoryctl(
            "install", "--yes", *clients, *project, *arguments, **login(portal), **options
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def hook_commands(self, event, client):
        hooks = json.loads((self.repository / HOOK_FILES[client]).read_text())["hooks"]
        entries = next((entries for name, entries in hooks.items() if name.lower() == event), [])
        handlers = (handler for entry in entries for handler in entry.get("hooks", [entry]))
        return [each["command"] for each in handlers if "memoryctl" in each["command"]]

    def hook_command(self, event, client):
        return self.hook_commands(event, client)[0]

    def fire(self, event, client="claude", *, cwd=None, **fields):
        """Run all of an event's hooks side by side, as an agent does. Gives each one's text."""
        folder = cwd or self.repository
        stdin = json.dumps(
            {"session_id": "s1", "cwd": str(folder), "hook_event_name": event} | fields
        )
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        hooks = [
            subprocess.Popen(["sh", "-c", command], cwd=folder, env=self.environment, **pipes)
            for command in self.hook_commands(event.lower(), client)
        ]
        for hook in hooks:
            hook.stdin.write(stdin.encode())
            hook.stdin.flush()
        answers = [json.loads(hook.communicate(timeout=120)[0] or "{}") for hook in hooks]
        said = (answer.get("hookSpecificOutput") for answer in answers)
        return [each["additionalContext"] for each in said if each]

    def wait_for_reports(self):
        wait_until(lambda: not list(self.own.glob("reports/*")), "all is reported", pause=0.02)

    def hook(self, event, client="claude", *, cwd=None, environment=None, **fields):
        """Run the committed command through a shell, as an agent does."""
        stdin = json.dumps({"session_id": "s1", "cwd": str(cwd or self.repository), **fields})
        command = self.hook_command(event, client)
        # Without its "exit 0", which would hide a failure of the hook itself.
        done = self.run(
            "sh", "-c", command.removesuffix("; exit 0"), cwd=cwd, stdin=stdin, **environment or {}
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "null")

    def start(self, client="claude", **options):
        output = self.hook("sessionstart", client, **options)
        return output["hookSpecificOutput"]["additionalContext"]

    def end(self, transcript, client="claude", **options):
        self.hook("sessionend", client, transcript_path=str(transcript), **options)
        wait_until(lambda: not list(self.own.glob("outbox/*.first")), "it is sent", pause=0.02)

    def write(self, files):
        for name, content in files.items():
            (path := self.repository / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.repository / name).read_bytes().decode()

    def edit_link(self, **fields):
        link = json.loads(self.read(".memoryportal.json"))
        self.write({".memoryportal.json": json.dumps(link | fields)})


def login(portal):
    return {"MEMORYPORTAL_URL": portal.url, "MEMORYPORTAL_TOKEN": portal.token}


def snapshot(root):
    """Every name with its mode and its bytes or link."""

    def content(path):
        return path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()

    return {
        str(path.relative_to(root)): (path.lstat().st_mode, content(path))
        for path in root.rglob("*")
        if ".git" not in path.relative_to(root).parts
    }
