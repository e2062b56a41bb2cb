"""How long recall and writing take over HTTP, against `GET me` in the same run."""

import argparse
import http.client
import json
import sys
from collections import defaultdict
from functools import partial
from statistics import median
from urllib.parse import urlsplit

from tests.benchmarks.common import Report, fresh_portal, made_up_note, milliseconds
from tests.support.portal import wait_until

NOTES, ROUNDS, PINS = 1_000, 200, 30

# Straight into the tables: through the gate, 100,000 notes would take ten minutes.
FILL_OTHER_WORKSPACES = """
import django
django.setup()
from memoryportal.workspaces.actions import create_workspace
from notes.models import Note

for number in range(100):
    workspace = create_workspace(f"other-{number}")
    scope, topic = workspace.scopes.get(), workspace.topics.first()
    notes = [Note(workspace=workspace, scope=scope, topic=topic) for _ in range(1000)]
    for place, note in enumerate(notes):
        note.set_text(f"Note {place} of another workspace, about as long as most notes tend to be.")
    Note.objects.bulk_create(notes)
"""
SIGN_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="{name}"))
print(*(f"{{name}}={{cookie.value}}" for name, cookie in client.cookies.items()))
"""


def measure(agent, first_number):
    """Medians in milliseconds. The requests take turns, so that drift touches all alike."""
    times = defaultdict(list)

    def timed(name, method, path, body=None):
        answers = []
        payload = body if body is None else json.dumps(body).encode()
        times[name].append(milliseconds(lambda: answers.append(agent.raw(method, path, payload))))
        assert answers[0][0] < 300, answers
        return answers[0][1]

    for number in range(first_number, first_number + ROUNDS):
        timed("GET me", "GET", "me")
        note = json.loads(timed("POST notes", "POST", "notes", made_up_note(number)))["note"]
        timed("POST runs, straight after a write", "POST", "runs", {})
        timed("GET me", "GET", "me")
        timed("POST runs", "POST", "runs", {})
        agent.expect("DELETE", f"notes/{note['id']}")
    return {name: median(values) for name, values in times.items()}


def measure_screens(report, portal, team, note_id):
    """Whole pages for an admin, with the metrics shown, each straight after a write and again."""
    session = portal.command(
        "shell", "-v0", "-c", SIGN_IN.format(name=f"{team.slug}-admin")
    ).strip()
    connection = http.client.HTTPConnection(urlsplit(portal.url).netloc)

    def load(path):
        connection.request("GET", f"/w/{team.slug}/{path}", headers={"Cookie": session})
        response = connection.getresponse()
        assert (response.status, b"All topics" in response.read()) == (200, "list" not in path)

    screens = {"Canvas": "?topic=Code", "List": "?view=list", "Drawer": f"notes/{note_id}/"}
    times = defaultdict(list)
    for number in range(ROUNDS // 4):
        team.agent.expect("PATCH", f"notes/{note_id}", rationale=f"Edit {number}")
        times["Canvas, straight after a write"].append(
            milliseconds(partial(load, screens["Canvas"]))
        )
        for name, path in screens.items():
            times["GET me"].append(milliseconds(partial(team.agent.raw, "GET", "me")))
            times[name].append(milliseconds(partial(load, path)))
    me = median(times.pop("GET me"))
    for name, values in times.items():
        ratio = median(values) / me
        report.line(name, f"{median(values):.1f} ms, {ratio:.1f} x me", ratio, most=25)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a throw-away PostgreSQL")
    parser.add_argument("--busy-worker", action="store_true", help="let the models work meanwhile")
    options = parser.parse_args()
    report = Report()

    with fresh_portal(models=options.busy_worker, on_postgres=options.postgres) as portal:
        team = portal.new_team()
        # The pins come last, so that the rest are active without the model. Each round adds one.
        for number in range(NOTES - 1):
            writer = team.admin if number >= NOTES - 1 - PINS else team.agent
            writer.post("notes", **made_up_note(number))
        wait_until(lambda: team.agent.get("status")["model"] != "loading", "the worker has settled")
        run = team.agent.post("runs")
        print(f"{NOTES} notes, {PINS} of them pinned. A run gets {len(run['context'])} characters.")

        alone = measure(team.agent, NOTES)
        limits = {"POST runs": 3, "POST notes": 4}
        for name, value in alone.items():
            ratio = value / alone["GET me"]
            report.line(name, f"{value:.2f} ms, {ratio:.2f} x me", ratio, most=limits.get(name))

        measure_screens(
            report, portal, team, team.agent.get("notes", limit=1, offset=PINS)["results"][0]["id"]
        )

        done = portal.run_python("-c", FILL_OTHER_WORKSPACES)
        assert done.returncode == 0, done.stderr
        crowded = measure(team.agent, NOTES + ROUNDS)
        print("With 100,000 notes in other workspaces, against the above:")
        for name, value in crowded.items():
            ratio, most = value / alone[name], 1.3 if "runs" in name else None
            report.line(name, f"{value:.2f} ms, {ratio:.2f} x", ratio, most=most)
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
