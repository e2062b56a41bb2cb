"""A real Gitea on a free loopback port: a sign-in provider, and a sender of webhooks."""

import base64
import getpass
import shutil
import socket
import subprocess
from pathlib import Path
from uuid import uuid4

import httpx2
import pytest

from tests.support.portal import wait_until

SETTINGS = """
RUN_USER = {user}
WORK_PATH = {folder}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[webhook]
ALLOWED_HOST_LIST = loopback
[cron]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Gitea:
    def __init__(self, folder):
        if not shutil.which("gitea"):
            pytest.skip("Gitea is not on PATH (conda-forge has it).")
        self.folder, self.password, port = Path(folder), uuid4().hex, free_port()
        self.host = f"127.0.0.1:{port}"
        self.url = f"http://{self.host}"
        settings = SETTINGS.format(user=getpass.getuser(), folder=folder, port=port, url=self.url)
        (self.folder / "app.ini").write_text(settings)
        self.command = ["gitea", "--config", self.folder / "app.ini", "--work-path", self.folder]
        self.http = httpx2.Client(base_url=f"{self.url}/api/v1/", trust_env=False, timeout=60)

    def __enter__(self):
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen([*self.command, "web"], stdout=log, stderr=log)
        wait_until(lambda: self._answers() or self.process.poll() is not None, "Gitea serves")
        assert self.process.poll() is None, (self.folder / "log").read_text()
        root = ["--username", "root", "--password", self.password, "--email", "root@example.com"]
        create = [*self.command, "admin", "user", "create", "--admin", *root]
        subprocess.run(create, check=True, capture_output=True)
        return self

    def __exit__(self, *error):
        self.http.close()
        self.process.kill()
        self.process.wait()

    def call(self, user, method, path, **body):
        answer = self.http.request(method, path, json=body or None, auth=(user, self.password))
        assert answer.status_code < 300, answer.text
        return answer.json() if answer.content else None

    def add_user(self, name, email=""):
        details = {"email": email or f"{name}@example.com", "must_change_password": False}
        self.call("root", "POST", "admin/users", username=name, password=self.password, **details)
        return name

    def add_application(self, redirect_uri):
        details = {"name": "Portal", "redirect_uris": [redirect_uri], "confidential_client": True}
        return self.call("root", "POST", "user/applications/oauth2", **details)

    def open_pull_request(self, author, repository, hook_url, secret):
        """In a new public repository that sends its events there. Returns both their paths."""
        self.call(author, "POST", "user/repos", name=repository, auto_init=True)
        path = f"repos/{author}/{repository}"
        config = {"url": hook_url, "content_type": "json", "secret": secret}
        events = ["pull_request_comment", "pull_request_review"]
        hook = {"type": "gitea", "active": True, "events": events, "config": config}
        self.call(author, "POST", f"{path}/hooks", **hook)
        change = {"content": base64.b64encode(b"print()").decode(), "new_branch": "work"}
        self.call(author, "POST", f"{path}/contents/main.py", **change)
        self.call(author, "POST", f"{path}/pulls", title="Add it", head="work", base="main")
        return f"{path}/pulls/1", f"{path}/issues/1"

    def _answers(self):
        try:
            return self.http.get("version").status_code == 200
        except httpx2.TransportError:
            return False
