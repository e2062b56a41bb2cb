"""Recall with a token from OAuth against recall with an ordinary one, over MCP and REST."""

import json
import sys
from collections import defaultdict
from statistics import median
from tempfile import TemporaryDirectory

import httpx2

from tests.benchmarks import filling
from tests.benchmarks.common import Report, milliseconds
from tests.support.oauth import HandmadeClient, Person, portal_at_known_address

ROUNDS = 200
RECALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "recall"}}


def main():
    times, report = defaultdict(list), Report()
    with (
        TemporaryDirectory() as folder,
        portal_at_known_address(folder, flags=["--web-only"]) as portal,
        httpx2.Client(base_url=portal.url, trust_env=False) as http,
    ):
        team = portal.new_team()
        portal.environment.pop("MEMORYPORTAL_MODELS_DIR")
        filling.fill(portal, team, 1_000)
        keys = HandmadeClient(portal.url).connect(Person(portal.url, team))

        def recall(path, body, token):
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            headers["Accept"] = "application/json, text/event-stream"
            assert "Pinned" in http.post(path, content=json.dumps(body), headers=headers).text

        for number in range(ROUNDS):
            tokens = [("OAuth", keys["access_token"]), ("ordinary", team.agent.token)]
            for request in (("/mcp", RECALL), ("/api/v1/runs", {"max_chars": 30_000})):
                for kind, token in tokens[:: 1 if number % 2 else -1]:
                    times[request[0], kind].append(milliseconds(recall, *request, token))

    for path in ("/mcp", "/api/v1/runs"):
        ours, usual = median(times[path, "OAuth"]), median(times[path, "ordinary"])
        report.line(
            path, f"{ours:.1f} / {usual:.1f} ms = {ours / usual:.2f}", ours / usual, most=1.2
        )
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
