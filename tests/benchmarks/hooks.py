"""How long sessions wait for the hooks: python -m tests.benchmarks.hooks"""

import json
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.common import Report, fresh_portal, made_up_note, milliseconds
from tests.client import lines
from tests.client.laptop import Laptop
from tests.client.recorder import Recorder
from tests.support.portal import wait_until

NOTES = 1_000
ROUNDS = 30
TRANSCRIPT_BYTES = 50_000_000


def session_start(report, laptop):
    with fresh_portal(models=False) as portal:
        team = portal.new_team()
        for number in range(NOTES):
            team.agent.post("notes", **made_up_note(number))
        laptop.install(team.agent)
        command = laptop.hook_command("sessionstart", "claude")

        def hook():
            done = laptop.run("sh", "-c", command, stdin=json.dumps({"session_id": "hook"}))
            assert "more notes were left out" in done.stdout, done.stdout

        calls = (
            lambda: laptop.run(sys.executable, "-c", "pass"),
            lambda: laptop.run(sys._base_executable, "-c", "pass"),
            lambda: team.agent.post("runs", project="api", max_chars=9_300, session="direct"),
            hook,
        )
        # In turns, so that a busy machine slows all alike.
        rounds = [[milliseconds(call) for call in calls] for _round in range(ROUNDS + 1)][1:]
    in_environment, outside, server, whole = map(median, zip(*rounds, strict=True))
    # Installed packages can slow either Python's start, which would flatter the hook.
    bare = min(in_environment, outside)
    report.line("python -c pass", f"{bare:.1f} ms")
    report.line(f"The server's own time, {NOTES:,} notes", f"{server:.1f} ms")
    report.line("Session start, shell included", f"{whole:.1f} ms")
    ratio = (whole - server) / bare
    report.line("  less the server, over python -c pass", f"{ratio:.1f} times", ratio, most=5)


def session_end(report, laptop, portal):
    hook_times, delivery_times = [], []
    for _round in range(5):
        path, typed = long_transcript(laptop.folder / "long.jsonl")
        portal.accepted.clear()
        started = time.perf_counter()
        laptop.hook("sessionend", transcript_path=str(path))
        hook_times.append(time.perf_counter() - started)
        wait_until(lambda: not list(laptop.own.glob("outbox/*")), "it is sent", pause=0.01)
        delivery_times.append(time.perf_counter() - started)
        assert len(portal.texts) == typed
    slowest = max(hook_times)
    report.line("Session end, 50 MB, slowest of 5", f"{slowest:.2f} s", slowest, most=1)
    report.line(f"  until all {typed:,} messages have arrived", f"{max(delivery_times):.2f} s")


def long_transcript(path):
    result = lines.user([{"type": "tool_result", "content": "A line of output.\n" * 200}])
    reply = {"type": "assistant", "message": {"content": [lines.text("A thought. " * 100)]}}
    work = [reply, result] * 10
    turns = TRANSCRIPT_BYTES // len(json.dumps(work)) + 1
    records = (line for n in range(turns) for line in [lines.user(f"Step {n}."), *work])
    return lines.write(path, records), turns


def silent_server(report, laptop, portal):
    portal.scripts["runs"] = lambda handler: portal.closing.wait()
    seconds = max(milliseconds(laptop.start) for _round in range(3)) / 1_000
    report.line("Session start, silent server, slowest of 3", f"{seconds:.2f} s", seconds, most=2)


def main():
    report = Report()
    with TemporaryDirectory() as folder, Recorder() as portal:
        session_start(report, Laptop(Path(folder, "starting")))
        laptop = Laptop(Path(folder, "ending"))
        laptop.install(portal, "--tier", "full", "--send-messages")
        session_end(report, laptop, portal)
        silent_server(report, laptop, portal)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
