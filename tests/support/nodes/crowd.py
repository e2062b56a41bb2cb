"""64 clients on two web nodes, mixing writes, recalls, topic merges and decisions."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

PINS = ["Use pnpm, never npm", "Deploy on Tuesdays only", "Indent with four spaces"]
CONTRARY = [
    "Use npm in service {}",
    "Deploy service {} on Fridays",
    "Service {} is indented by tabs",
]
COUNTED = """
    SELECT count(*) FROM notes_note JOIN workspaces_workspace w ON w.id = workspace_id
    WHERE slug = %s AND status IN ('active', 'checking')"""
RAISED = """
    SELECT pinned_note_id, new_note_id FROM conflicts_conflict
    JOIN notes_note n ON n.id = new_note_id JOIN workspaces_workspace w ON w.id = n.workspace_id
    WHERE slug = %s"""


class Crowd:
    def __init__(self, cluster, *, rounds, ceiling):
        self.cluster, self.rounds, self.ceiling = cluster, rounds, ceiling
        self.team = cluster.webs[0].new_team(max_notes=ceiling)
        self.pins = [self.team.admin.add(text, kind="rule")["id"] for text in PINS]
        self.private = self.team.agent.add(
            "My desk is by the window", scope="personal", kind="fact"
        )
        self.statuses, self.decided, self.counts = [], [], []
        self.over = Event()

    def run(self):
        """Returns what was seen, in words. A violation is an AssertionError."""
        parts = [self.write] * 20 + [self.recall] * 16 + [self.dispute] * 8 + [self.decide] * 8
        parts += [self.merge] * 6 + [self.edit] * 6
        self.own = {n: self.post(n, f"Seat {n} is at step 0")["note"]["id"] for n in range(58, 64)}
        for turn in range(len(PINS)):
            self.dispute(0, turn)  # so that those who decide have work from the start
        start = Barrier(len(parts))

        def client(number):
            start.wait()
            for turn in range(self.rounds):
                parts[number](number, turn)

        with ThreadPoolExecutor(len(parts) + 1) as pool:
            watcher = pool.submit(self.watch_the_ceiling)
            try:
                list(pool.map(client, range(len(parts))))
            finally:
                self.over.set()
            watcher.result()
        return self.verify()

    def send(self, api, node, method, path, *, allowed=(), **body):
        connection = self.cluster.connect(api, node)
        status, answer = connection.send(method, path, **body)
        connection.connection.close()
        self.statuses.append(status)
        assert status < 300 or answer["error"]["code"] in allowed, (method, path, status, answer)
        return answer if status < 300 else None

    def post(self, node, text, **fields):
        note = {"text": text, "scope": "workspace", "kind": "fact", **fields}
        return self.send(self.team.agent, node, "POST", "notes", allowed=["memory_full"], **note)

    def write(self, number, turn):
        # Two clients, one on each node, post each text.
        self.post(number, f"Locker {number // 2}-{turn} is taken", topic=f"Floor {turn % 3}")

    def recall(self, number, turn):
        context = self.send(self.team.admin_agent, number + turn, "POST", "runs")["context"]
        assert all(pin in context for pin in PINS) and self.private["text"] not in context

    def dispute(self, number, turn):
        which = turn % len(PINS)
        text = CONTRARY[which].format(f"{number // 4}-{turn}")
        self.post(number, text, conflicts_with=self.pins[which])

    def decide(self, number, turn):
        for conflict in self.send(self.team.admin, number, "GET", "conflicts?limit=2")["results"]:
            path, keep = f"conflicts/{conflict['id']}/resolve", ["pinned", "both"][number // 2 % 2]
            answer = self.send(
                self.team.admin, number, "POST", path, allowed=["memory_full"], keep=keep
            )
            if answer and not answer["message"]:
                self.decided.append(conflict["id"])

    def merge(self, number, turn):
        """Merges the topics that others are writing into, in both directions at once."""
        one, other = (
            self.send(self.team.admin, number, "POST", "topics", name=f"Floor {floor % 3}")["id"]
            for floor in (number, number + 1 + turn % 2)
        )
        gone = ["not_found", "invalid"]
        self.send(self.team.admin, number, "POST", f"topics/{one}/merge", allowed=gone, into=other)

    def edit(self, number, turn):
        """What one node has acknowledged, the other serves at once."""
        old, new = (f"Seat {number} is at step {step}" for step in (turn, turn + 1))
        agent, path = self.team.agent, f"notes/{self.own[number]}"
        self.send(agent, turn, "PATCH", path, text=new, allowed=["invalid"])
        context = self.send(agent, turn + 1, "POST", "runs")["context"]
        found = self.send(agent, turn + 1, "GET", f"notes?q=seat+{number}+step&status=all")
        [note] = [note for note in found["results"] if note["id"] == self.own[number]]
        assert f"{old}\n" not in context
        # Only a model's verdict takes such a note out of runs.
        if note["status"] == "active" or not self.cluster.models:
            assert note["text"] == new and f"{new}\n" in context

    def watch_the_ceiling(self):
        while not self.over.wait(0.2):
            self.counts += self.cluster.rows(COUNTED, self.team.slug)[0]

    def verify(self):
        for number in range(self.ceiling):
            if not self.post(number, f"Shelf {number} is spare"):
                break
        self.counts += self.cluster.rows(COUNTED, self.team.slug)[0]
        assert max(self.counts) == self.ceiling, (max(self.counts), self.ceiling)
        return f"{len(self.statuses)} answers {dict(sorted(Counter(self.statuses).items()))}"

    def all_happened_once(self):
        raised = self.cluster.rows(RAISED, self.team.slug)
        told = self.team.admin.get("notifications", limit=1_000)["results"]
        assert raised and len(set(raised)) == len(raised)
        shared = Counter(new for _pin, new in raised if new != self.private["id"])
        assert Counter(entry["note"] for entry in told if entry["kind"] == "conflict") == shared
        assert [entry["kind"] for entry in told].count("memory_full") == 1
        assert self.decided and len(set(self.decided)) == len(self.decided)
        notes = self.team.agent.get("notes", status="all", limit=1_000)["results"]
        assert len({note["text"] for note in notes}) == len(notes)
        return f"{len(raised)} conflicts, {len(told)} notifications, {len(self.decided)} decisions"

    def a_removed_member_gets_nothing(self):
        nodes = [self.cluster.connect(self.team.agent, number) for number in (0, 1)]
        assert all(self.private["text"] in api.post("runs")["context"] for api in nodes)
        slug = self.team.slug
        self.cluster.webs[0].command("removeuser", f"{slug}-member", "--workspace", slug)
        assert [api.send("POST", "runs")[0] for api in nodes] == [401, 401]
