"""Load to put a fault under, and what every entrance must say while the fault lasts."""

import http.client
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event
from uuid import uuid4

from tests.support.portal import wait_until

# In every note's text, so that a log can be searched for all of them.
MARK = "Bluefinch"
DROPPED = "dropped"


class Load:
    """Clients that write and recall without end, and remember what was acknowledged."""

    def __init__(self, apis, *, pause=0.05, writing=True):
        self.apis, self.pause, self.writing = apis, pause, writing
        self.acknowledged, self.answers, self.recalls = {}, [], []
        self._over = Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self.apis))
        self._clients = [self._pool.submit(self._client, api) for api in self.apis]
        if self.writing:
            self.wait_for_more()
        return self

    def __exit__(self, *error):
        self._over.set()
        self._pool.shutdown()
        for client in self._clients:
            client.result()

    def wait_for_more(self):
        enough = len(self.acknowledged) + len(self.apis)
        wait_until(lambda: len(self.acknowledged) >= enough, "more notes are acknowledged")

    def verify(self, api, *, allowed):
        """Every acknowledged note is there, and every other answer is among those allowed."""
        answers = Counter(self.answers + self.recalls)
        assert set(answers) <= {200, 201, *allowed}, answers
        for note_id, text in self.acknowledged.items():
            assert api.get(f"notes/{note_id}")["text"] == text
        return f"{len(self.acknowledged)} acknowledged notes are there; answers {dict(answers)}"

    def _client(self, api):
        name = uuid4().hex[:4]
        for number in count():
            text = f"{MARK} crate {name} weighs {number} kilos"
            note = {"text": text, "scope": "workspace", "kind": "fact", "topic": "Code"}
            if self.writing and (answer := self._send(api, "notes", self.answers, **note)):
                self.acknowledged[answer["note"]["id"]] = text
            self._send(api, "runs", self.recalls)
            if self._over.wait(self.pause):
                return

    def _send(self, api, path, seen, **body):
        try:
            status, answer = api.send("POST", path, **body)
        except (ConnectionError, http.client.HTTPException):
            api.connection.close()
            seen.append(DROPPED)
            return None
        seen.append(status if status < 300 else answer["error"]["code"])
        return answer if status < 300 else None


def every_entrance_says_the_database_is_away(visitor):
    api, words = visitor.team.agent.another(), "database is unavailable"
    for path, body in [("notes", {"text": f"{MARK} is away"}), ("runs", {})]:
        status, answer = api.send("POST", path, **body)
        assert (status, answer["error"]["code"]) == (503, "unavailable")
    for status, text in (visitor.tool("whoami"), visitor.open(f"/w/{visitor.team.slug}/")):
        assert status == 503 and words in text, text
    status, health = visitor.health()
    assert (status, health["database"], health["worker"]) == (503, False, False)


def writes_are_refused_and_reads_work(visitor, pin, run_id):
    """On a full disk. `pin` is a pinned note, and the run began before there was one."""
    team, words = visitor.team, "disk is full"
    status, answer = team.agent.send("POST", "notes", text=f"{MARK} has no room")
    assert (status, answer["error"]["code"]) == (503, "disk_full")
    _status, text = visitor.tool("remember", text=f"{MARK} has no room")
    assert words in text and '"isError":true' in text, text
    form = {"text": f"{MARK} has no room", "scope": "personal", "kind": "rule"}
    status, page = visitor.submit(f"/w/{team.slug}/notes/new/", **form)
    assert status == 503 and words in page, (status, page)

    # A token's first use, a run and what enters it would each write a row.
    run = team.member.post("runs")
    assert run["id"] == 0 and pin["text"] in run["context"]
    for reader in (0, run_id):
        assert pin["text"] in str(team.agent.get("notes", q=pin["text"], run=reader))
    for name, arguments in [("whoami", {}), ("recall", {"run": 0}), ("open", {"id": pin["id"]})]:
        assert pin["text"] in visitor.tool(name, **arguments)[1]
    status, page = visitor.open(f"/w/{team.slug}/notes/{pin['id']}/")
    assert status == 200 and pin["text"] in page


def the_log_holds_no_text_or_token(log, team):
    tokens = [api.token for api in (team.admin, team.admin_agent, team.member, team.agent)]
    assert not [word for word in (MARK, team.password, *tokens) if word in log]
