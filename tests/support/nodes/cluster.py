import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode
from uuid import uuid4

import psycopg

from tests.support import postgres
from tests.support.portal import Portal, Rest, wait_until

WEB, WORKER, BOTH = ["--web-only"], ["--worker-only"], []


@dataclass
class Cluster:
    database: postgres.Server
    database_url: str
    nodes: list[Portal]
    models: bool

    @property
    def webs(self):
        return [node for node in self.nodes if node.flags != WORKER]

    @property
    def workers(self):
        return [node for node in self.nodes if node.flags != WEB]

    @property
    def log(self):
        return "".join(node.log for node in self.nodes)

    def connect(self, api, number):
        """The same token, on the web node whose turn it is."""
        return Rest(self.webs[number % len(self.webs)].url, api.token)

    def rows(self, query, *values):
        with psycopg.connect(self.database_url) as connection:
            return connection.execute(query, values).fetchall()

    def wait_for_workers(self):
        def all_at_work():
            beats = self.rows("SELECT 1 FROM background_heartbeat WHERE model_state <> 'loading'")
            return len(beats) == len(self.workers)

        wait_until(all_at_work, "every worker is up", seconds=400, pause=0.25)


@contextmanager
def running(folder, roles, *, models=False, **environment):
    """Nodes that share a database and a key, and no file."""
    with ExitStack() as stack:
        database = stack.enter_context(postgres.Server())
        environment |= {
            "DATABASE_URL": database.new_database(),
            "MEMORYPORTAL_SECRET_KEY": uuid4().hex * 2,
        }
        nodes = []
        for number, flags in enumerate(roles):
            (home := folder / f"node-{number}").mkdir()
            nodes.append(Portal(home, models=models, flags=flags, **environment))
        # Together, so that they race to migrate and to install the schedules.
        with ThreadPoolExecutor(len(nodes)) as pool:
            list(pool.map(stack.enter_context, nodes))
        for node in nodes:
            stack.callback(node.process.terminate)
        cluster = Cluster(database, environment["DATABASE_URL"], nodes, models)
        cluster.wait_for_workers()
        yield cluster


class Visitor:
    """Pages, MCP and /healthz of one node. Every answer is a status and a text."""

    def __init__(self, url, team):
        self.url, self.team, self.cookies = url, team, CookieJar()
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        )

    def sign_in(self):
        """Leads to a page outside any workspace, so that the session remembers none yet."""
        self.open("/login/")
        name = f"{self.team.slug}-admin"
        status, _page = self.submit(
            "/login/", username=name, password=self.team.password, next="/healthz"
        )
        assert status == 200
        return self

    def open(self, path, data=None, headers=None):
        request = urllib.request.Request(self.url + path, data, headers or {})
        try:
            with self.opener.open(request, timeout=120) as response:
                return response.status, response.read().decode()
        except HTTPError as refusal:
            return refusal.code, refusal.read().decode()

    def submit(self, path, **fields):
        [token] = [cookie.value for cookie in self.cookies if "csrf" in cookie.name]
        return self.open(path, urlencode(fields | {"csrfmiddlewaretoken": token}).encode())

    def tool(self, name, **arguments):
        call = {"name": name, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        headers = {
            "Authorization": f"Bearer {self.team.agent.token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": "2025-06-18",
        }
        return self.open("/mcp", json.dumps(body).encode(), headers)

    def health(self):
        status, text = self.open("/healthz")
        return status, json.loads(text)
