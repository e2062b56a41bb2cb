"""The same notes in this portal, over HTTP, and in mem0, in its process. See docs/figures.md."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from tests.benchmarks import filling
from tests.benchmarks.common import Report, made_up_note, spread, timed
from tests.benchmarks.reads import wait_until_it_searches_by_meaning
from tests.support.portal import Portal

TARGETS = {"Recall": 0.25, "Search": 0.5, "Add": 0.5}


@contextmanager
def mem0(python, folder):
    command = [python, "-P", Path(__file__).with_name("mem0_side.py"), folder]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        if not (version := process.stdout.readline().strip()):
            sys.exit("mem0 did not start. Install mem0ai and sentence-transformers beside it.")
        print(f"mem0 {version}")

        def call(name, argument):
            print(json.dumps([name, argument]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


def take_turns(api, theirs, size, rounds):
    """Our times and theirs, by what was asked. Each read follows an add, which is then undone."""
    times = defaultdict(lambda: ([], []))

    def both(name, request, call):
        (took, answer), (their_time, their_ids) = timed(api, *request), theirs(*call)
        times[name][0].append(took)
        times[name][1].append(their_time)
        return answer, their_ids

    @contextmanager
    def after_a_write(number):
        fact = made_up_note(size + number) | {"kind": "fact"}
        added, [their_id] = both("Add", ("POST", "notes", fact), ("add", fact["text"]))
        yield
        api.expect("DELETE", f"notes/{added['note']['id']}")
        theirs("delete", their_id)

    recall = ("POST", "runs", {"max_chars": 10**7}), ("get_all", size + 1)
    for number, query in enumerate(filling.queries()[:rounds]):
        with after_a_write(2 * number):
            run, given = both("Recall", *recall)
            assert run["full"] + run["indexed"] == len(given) == size + 1
            times["Recall again, from our cache"][0].append(timed(api, *recall[0])[0])
            times["Recall again, from our cache"][1].append(times["Recall"][1][-1])
        with after_a_write(2 * number + 1):
            both("Search", ("GET", f"notes?limit=10&{urlencode({'q': query})}"), ("search", query))
    print(f"  A run gets {run['full']} notes in full and {run['indexed']} shortened.")
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the interpreter of an environment with mem0ai")
    parser.add_argument("--notes", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--rounds", type=int, default=100)
    options = parser.parse_args()
    texts, they_have, report = filling.varied_texts(), 0, Report()

    # Without the worker, which would take cores from both sides.
    with (
        TemporaryDirectory() as folder,
        mem0(options.python, f"{folder}/mem0") as theirs,
        Portal(folder, models=True, flags=["--web-only"]) as portal,
    ):
        for size in sorted(options.notes):
            team = portal.new_team(max_notes=2 * size, full_recall_chars=10**6)
            filling.fill(portal, team, size)
            for text in texts[they_have:size]:
                theirs("add", text)
            they_have = size
            wait_until_it_searches_by_meaning(team.agent)
            team.agent.post("runs")
            print(f"{size:,} notes: median and 99th percentile, ours and theirs")
            for name, (ours, other) in take_turns(team.agent, theirs, size, options.rounds).items():
                ratio = median(ours) / median(other)
                label = f"  {name}: {spread(ours)} / {spread(other)} "
                report.line(label, f"{ratio:.2f}", ratio, most=TARGETS.get(name))
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
