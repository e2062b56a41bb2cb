"""A real `memoryportal serve` on a free loopback port, for tests and benchmarks."""

import hashlib
import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

import psutil
from filelock import FileLock

ROOT = Path(__file__).parents[2]


def wait_until(condition, what, *, seconds=180, pause=0.1):
    """The limit only keeps a broken run from hanging. It is no test of speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting until {what}."
        time.sleep(pause)
    return result


@cache
def _migrated_database():
    """Migrating is most of a first start, so all portals of this code begin with one copy."""
    migrations = sorted(ROOT.glob("[cmnt]*/**/migrations/0*.py"))
    content = b"".join(map(Path.read_bytes, [*migrations, ROOT / "constraints.txt"]))
    folder = ROOT / ".pytest_cache/migrated" / hashlib.sha256(content).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "done").exists():
            Portal(folder).command("migrate")
            (folder / "done").touch()
    return folder / "data/memoryportal.sqlite3"


class Rest:
    """One kept-alive connection. The standard library's client adds least to what is measured."""

    def __init__(self, url, token):
        self.url, self.token = url, token
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)
        self.last_used = time.monotonic()

    def another(self):
        return Rest(self.url, self.token)

    def raw(self, method, path, body=None):
        if time.monotonic() - self.last_used > 60:
            self.connection.close()  # before the server does
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        self.connection.request(method, f"/api/v1/{path}", body, headers)
        response = self.connection.getresponse()
        self.last_used = time.monotonic()
        return response.status, response.read()

    def send(self, method, path, **body):
        status, content = self.raw(method, path, json.dumps(body).encode() if body else None)
        return status, json.loads(content or "null")

    def expect(self, method, path, **body):
        status, answer = self.send(method, path, **body)
        assert status < 300, (status, answer)
        return answer

    def get(self, path, **query):
        return self.expect("GET", f"{path}?{urlencode(query)}")

    def post(self, path, **body):
        return self.expect("POST", path, **body)

    def add(self, text, **fields):
        return self.post("notes", **{"text": text, "scope": "workspace", **fields})["note"]

    def wait_until_idle(self, seconds=600):
        idle = {"model": "ready", "pending": 0}
        wait_until(
            lambda: self.get("status") == idle, "the worker is idle", seconds=seconds, pause=0.25
        )


@dataclass
class Team:
    slug: str
    password: str
    admin: Rest
    admin_agent: Rest
    member: Rest
    agent: Rest


class Portal:
    team_maker = Path(__file__).with_name("team_maker.py")

    def __init__(
        self,
        folder,
        *,
        models=False,
        python=sys.executable,
        flags=(),
        first_start=False,
        **environment,
    ):
        self.first_start = first_start
        self.folder, self.python, self.flags = Path(folder), str(python), flags
        self._maker = None
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name == "MEMORYPORTAL_MODELS_DIR"
            or not name.startswith(("MEMORYPORTAL_", "DATABASE_URL", "DJANGO_"))
        }
        self.environment = inherited | {
            "DJANGO_SETTINGS_MODULE": "memoryportal.settings",
            "MEMORYPORTAL_DATA_DIR": str(self.folder / "data"),
            "MEMORYPORTAL_WRITE_RATE": "0",
            **({} if models else {"MEMORYPORTAL_MODELS_DIR": str(self.folder / "models")}),
            **environment,
        }

    def __enter__(self):
        data = self.folder / self.environment["MEMORYPORTAL_DATA_DIR"]
        if not (self.first_start or data.exists() or "DATABASE_URL" in self.environment):
            data.mkdir(mode=0o700)
            shutil.copy(_migrated_database(), data)
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [self.python, "-m", "memoryportal", "serve", "--port", "0", *self.flags],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        wait_until(lambda: "Ctrl-C" in self.log or self.process.poll() is not None, "it serves")
        assert self.process.poll() is None, self.log
        if "--worker-only" in self.flags:
            return self
        self.url = re.search(r"http://[\d.:]+", self.log)[0]
        Rest(self.url, "").raw("GET", "me")
        return self

    def __exit__(self, *error):
        if self._maker:
            self._maker.communicate()
        self.process.send_signal(signal.SIGTERM)
        self.process.wait(60)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def run_python(self, *arguments, stdin=""):
        return subprocess.run(
            [self.python, *arguments],
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            text=True,
        )

    def command(self, *arguments, stdin=""):
        done = self.run_python("-m", "memoryportal", *arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def new_team(self, **settings):
        slug, password = f"t{uuid4().hex[:8]}", uuid4().hex
        if self._maker is None:
            self._maker = subprocess.Popen(
                [self.python, "-P", self.team_maker],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        print(json.dumps([slug, password, settings]), file=self._maker.stdin, flush=True)
        tokens = self._maker.stdout.readline().split()
        return Team(slug, password, *(Rest(self.url, token) for token in tokens))

    def switch_learning_on(self):
        """For everyone who has an account by now. Only the web interface offers the switch."""
        users = "from django.contrib.auth import get_user_model as users"
        self.command("shell", "-c", f"{users}; users().objects.update(learn_from_coding=True)")

    def family(self):
        supervisor = psutil.Process(self.process.pid)
        return [supervisor, *supervisor.children(recursive=True)]

    def processes(self, role=""):
        """The ids of the processes that this portal started, the oldest first."""
        listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,args="], text=True)
        rows = [line.split(None, 2) for line in listing.splitlines()]
        family = [self.process.pid]
        for parent in family:
            family += [int(pid) for pid, ppid, _ in rows if int(ppid) == parent]
        commands = {int(pid): command for pid, _, command in rows}
        return [pid for pid in family[1:] if f"children {role}" in commands[pid]]
