"""Recall and search straight after a write, against `GET me`, in workspaces of three sizes."""

import argparse
import sys
from collections import defaultdict
from statistics import median
from urllib.parse import urlencode

from tests.benchmarks import filling
from tests.benchmarks.common import Report, fresh_portal, made_up_note, spread, timed
from tests.support.portal import wait_until

SIZES = (200, 1_000, 10_000)
SMALL_BUDGET = 10_000
RECALL, SMALL_RECALL, SEARCH = "Recall", f"Recall of {SMALL_BUDGET:,} characters", "Search"


def take_turn(times, agent, number, query):
    """Each write adds a note or takes it away again, so the workspace keeps its size."""
    reads = {
        RECALL: ("POST", "runs", {}),
        SMALL_RECALL: ("POST", "runs", {"max_chars": SMALL_BUDGET}),
        SEARCH: ("GET", f"notes?{urlencode({'q': query, 'limit': 10})}"),
    }
    for step, (name, request) in enumerate(reads.items()):
        fact = made_up_note(3 * number + step) | {"kind": "fact"}
        took, added = timed(agent, "POST", "notes", fact)
        assert added["note"]["status"] == "active"
        times["Adding a note"].append(took)
        times[name].append(timed(agent, *request)[0])
        times[f"{name}, again"].append(timed(agent, *request)[0])
        times["GET me"].append(timed(agent, "GET", "me")[0])
        agent.expect("DELETE", f"notes/{added['note']['id']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a throw-away PostgreSQL")
    parser.add_argument("--busy-worker", action="store_true", help="let the models work meanwhile")
    parser.add_argument("--rounds", type=int, default=200)
    options = parser.parse_args()
    flags, report = [] if options.busy_worker else ["--web-only"], Report()
    times = {size: defaultdict(list) for size in SIZES}

    with fresh_portal(models=True, on_postgres=options.postgres, flags=flags) as portal:
        teams = {size: portal.new_team(max_notes=2 * size) for size in SIZES}
        for size, team in teams.items():
            filling.fill(portal, team, size)
            wait_until_it_searches_by_meaning(team.agent)
            team.agent.post("runs")
        for number, query in enumerate(filling.queries()[: options.rounds]):
            for size, team in teams.items():
                take_turn(times[size], team.agent, number, query)

    for size, most in zip(SIZES, (2.5, 3, None), strict=True):
        print(f"{size:,} notes: median and 99th percentile, and the median in times `GET me`")
        for name, values in times[size].items():
            ratio = median(values) / median(times[size]["GET me"])
            bound = most if name == RECALL else None
            report.line(f"  {name}", f"{spread(values)}, {ratio:.2f}", ratio, most=bound)
    print("10,000 notes against 1,000")
    for name in (RECALL, SMALL_RECALL, SEARCH):
        ratio = median(times[10_000][name]) / median(times[1_000][name])
        report.line(f"  {name}", f"{ratio:.2f}", ratio, most=2)
    sys.exit(not report.all_met)


def wait_until_it_searches_by_meaning(agent):
    # No note is in this script, so only the model can find any.
    wait_until(lambda: agent.get("notes", q="ग्राहक")["count"], "the model has loaded")


if __name__ == "__main__":
    main()
