"""32 clients that recall, search and write, against the same clients asking `GET me`."""

import argparse
import json
import random
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from urllib.parse import urlencode

from tests.benchmarks import filling
from tests.benchmarks.common import Report, fresh_portal, made_up_note, spread
from tests.benchmarks.reads import wait_until_it_searches_by_meaning

CLIENTS, NOTES, TURNS = 32, 1_000, 3
MIX = {"recall": 70, "search": 20, "write": 10}


class Crowd:
    def __init__(self, team):
        self.clients = [(team.agent, team.admin_agent)[n % 2].another() for n in range(CLIENTS)]
        self.queries, self.numbers = filling.queries(), count()
        self.times, self.errors, self.acknowledged = defaultdict(list), Counter(), set()

    def requests_in(self, seconds, mix):
        end = time.perf_counter() + seconds

        def keep_asking(api):
            dice, asked = random.Random(next(self.numbers)), 0
            while time.perf_counter() < end:
                self.ask(api, *dice.choices(list(mix), list(mix.values())), dice)
                asked += 1
            return asked

        with ThreadPoolExecutor(CLIENTS) as pool:
            return sum(pool.map(keep_asking, self.clients)), time.perf_counter() - end + seconds

    def ask(self, api, what, dice):
        match what:
            case "recall":
                request = "POST", "runs", b"{}"
            case "search":
                request = "GET", "notes?" + urlencode({"q": dice.choice(self.queries), "limit": 10})
            case "write":
                request = "POST", "notes", json.dumps(made_up_note(next(self.numbers))).encode()
            case _:
                request = "GET", "me"
        start = time.perf_counter()
        status, content = api.raw(*request)
        self.times[what].append((time.perf_counter() - start) * 1_000)
        if status >= 300:
            self.errors[status] += 1
        elif what == "write":
            self.acknowledged.add(json.loads(content)["note"]["id"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a throw-away PostgreSQL")
    parser.add_argument("--no-worker", action="store_true", help="leave the notes unjudged")
    parser.add_argument("--seconds", type=float, default=10, help="of each turn")
    options = parser.parse_args()
    flags, report, totals = ["--web-only"] * options.no_worker, Report(), defaultdict(list)

    with fresh_portal(models=True, on_postgres=options.postgres, flags=flags) as portal:
        team = portal.new_team(max_notes=100 * NOTES)
        filling.fill(portal, team, NOTES)
        wait_until_it_searches_by_meaning(team.agent)
        if not options.no_worker:
            team.agent.wait_until_idle()
        crowd = Crowd(team)
        for _turn in range(TURNS):
            totals["me"].append(crowd.requests_in(options.seconds / 2, {"GET me": 1}))
            totals["mixed"].append(crowd.requests_in(options.seconds, MIX))
        lost = [pk for pk in crowd.acknowledged if team.agent.raw("GET", f"notes/{pk}")[0] != 200]
        tracebacks = portal.log.count("Traceback")

    rates = {name: sum(n for n, _ in t) / sum(s for _, s in t) for name, t in totals.items()}
    for what, times in crowd.times.items():
        report.line(f"{what}: median and 99th percentile", spread(times))
    errors = crowd.errors.total() + tracebacks
    report.line("Errors", f"{errors} {dict(crowd.errors) or ''}", errors, most=0)
    report.line("Notes lost", f"{len(lost)} of {len(crowd.acknowledged)}", len(lost), most=0)
    ratio = rates["mixed"] / rates["me"]
    shown = f"{rates['mixed']:.0f} / {rates['me']:.0f} = {ratio:.2f}"
    report.line("Requests a second, against `GET me`", shown, ratio, least=1 / 3, target="a third")
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
