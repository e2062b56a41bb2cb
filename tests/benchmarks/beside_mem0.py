"""The same notes in this portal, over HTTP, and in mem0, in its process. See docs/figures.md."""

import argparse
import json
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from memoryportal.judge.training import corpus
from tests.benchmarks.common import Report, milliseconds
from tests.support.portal import Portal, Rest, wait_until

ROUNDS = 100
EVERYTHING = json.dumps({"max_chars": 10**7}).encode()
# Each query shares no word with its note.
BY_MEANING = {
    "The car park closes at midnight.": "garage opening hours",
    "Invoices are paid by bank transfer.": "fatura ödeme yöntemi",
    "Dogs are welcome in our office.": "bringing pets to work",
}


def sample(count):
    """Varied notes and queries in many languages, from the project's own examples."""
    pins = [pin for pins in corpus.workspaces().values() for pin in pins]
    texts = [pin.pinned for pin in pins] + [note.text for note in corpus.filed_notes()]
    texts += [text for pin in pins for text in pin.notes]
    distinct = list({text.lower().rstrip("."): text for text in texts}.values())
    if count > len(distinct):
        sys.exit(f"There are {len(distinct)} notes to choose from.")
    return distinct[:count], [pin.query for pin in pins[:count:5][:ROUNDS]]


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


def timed(api, method, path, body=None):
    """Until the answer has been parsed, as mem0's is when its call returns."""
    answers = []

    def request():
        status, content = api.raw(method, path, body)
        assert status < 300, content
        answers.append(json.loads(content))

    return milliseconds(request), answers[0]


def seconds_until_found(api):
    for text, query in BY_MEANING.items():
        api.wait_until_idle()
        start, note = time.perf_counter(), api.add(text)

        def found(note=note, query=query):
            return note["id"] in [n["id"] for n in api.get("notes", q=query)["results"]]

        wait_until(found, "it is found by meaning", pause=0.02)
        yield time.perf_counter() - start


def post_all(portal, api, texts):
    """The milliseconds of each post, and the seconds from the first until all have a vector."""
    start, times = time.perf_counter(), []
    for text in texts:
        body = json.dumps({"text": text, "scope": "workspace"}).encode()
        times.append(timed(api, "POST", "notes", body)[0])
    posted = time.perf_counter() - start
    without_vector = "SELECT (SELECT count(*) FROM notes_note) - count(*) FROM notes_embedding"
    with closing(sqlite3.connect(portal.folder / "data/memoryportal.sqlite3")) as database:
        wait_until(
            lambda: database.execute(without_vector).fetchone() == (0,),
            "every note has a vector",
            seconds=3_600,
            pause=0.5,
        )
    return times, posted, time.perf_counter() - start


def read_in_turns(api, theirs, queries, count):
    """Our times and theirs, by what was asked."""
    times = defaultdict(lambda: ([], []))
    for query in queries:
        took, run = timed(api, "POST", "runs", EVERYTHING)
        their_time, given = theirs("get_all", count)
        assert run["full"] + run["indexed"] >= 0.99 * given >= 0.99 * count, (run["full"], given)
        times["Recall"][0].append(took)
        times["Recall"][1].append(their_time)
        times["Search"][0].append(timed(api, "GET", f"notes?limit=10&{urlencode({'q': query})}")[0])
        times["Search"][1].append(theirs("search", query)[0])
    print(f"A run gets {run['full']} notes in full and {run['indexed']} shortened.")
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the interpreter of an environment with mem0ai")
    parser.add_argument("--notes", type=int, default=1_000)
    options = parser.parse_args()
    (texts, queries), report = sample(options.notes), Report()

    with TemporaryDirectory() as folder, mem0(options.python, f"{folder}/mem0") as theirs:
        their_adds = [theirs("add", text)[0] for text in texts]
        with Portal(folder, models=True) as portal:
            one_note = median(seconds_until_found(portal.new_team().agent))
            agent = portal.new_team(max_notes=options.notes, full_recall_chars=10**6).agent
            our_posts, posted, embedded = post_all(portal, agent, texts)
        # Without the worker, whose backlog would take cores from both sides.
        with Portal(folder, models=True, flags=["--web-only"]) as portal:
            agent = Rest(portal.url, agent.token)
            # Nothing in this script is among the notes, so only the model can find any.
            wait_until(lambda: agent.get("notes", q="ग्राहक")["count"], "the model has loaded")
            times = read_in_turns(agent, theirs, queries, len(texts))
    times["Posting"] = our_posts, their_adds

    for name, most in (("Recall", 0.33), ("Search", 1.0), ("Posting", 1.5)):
        ours, other = map(median, times[name])
        report.line(
            name, f"{ours:.1f} / {other:.1f} ms = {ours / other:.2f}", ours / other, most=most
        )
    report.line("One note, until it is found by meaning", f"{one_note:.2f} s")
    report.line(
        f"All {len(texts):,}: posted; all with a vector", f"{posted:.0f} s; {embedded:.0f} s"
    )
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
