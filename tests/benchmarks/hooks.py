"""How long sessions wait for the hooks: python -m tests.benchmarks.hooks"""

import json
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.common import Report, fresh_portal, made_up_note, milliseconds
from tests.client import lines
from tests.client.laptop import Laptop
from tests.client.recorder import Recorder
from tests.support.portal import wait_until

NOTES = 2_000
ROUNDS = 40
TRANSCRIPT_BYTES = 50_000_000
PROMPT = "Why is the partner portal deployed so late in region 1207? Have a look at the job."


def connect(portal, laptop):
    """Every tenth note has paths, so a touched file has globs to be compared with."""
    team = portal.new_team()
    portal.command("configure", "--workspace", team.slug, f"max_notes={NOTES + 2 * ROUNDS}")
    for number in range(NOTES):
        paths = {} if number % 10 else {"paths": [f"services/region-{number}/**/*.py"]}
        team.agent.post("notes", **made_up_note(number), **paths)
    laptop.write({"src/main.py": ""})
    laptop.install(team.agent)
    return team


def during_a_session(report, laptop):
    def timed(event, **fields):
        """Through a shell, as an agent starts it. Gives milliseconds, and whether it spoke."""
        stdin = json.dumps({"cwd": str(laptop.repository), "hook_event_name": event, **fields})
        command = laptop.hook_command(event.lower(), "codex")
        started = time.perf_counter()
        done = laptop.run("sh", "-c", command, stdin=stdin)
        took = (time.perf_counter() - started) * 1_000
        laptop.wait_for_reports()
        time.sleep(0.05)
        return took, "- [#" in done.stdout

    def one_round(number):
        session = {"session_id": f"codex-{number}"}
        touch = {"tool_name": "Bash", "tool_input": {"command": "cat src/main.py"}}
        pythons = (sys.executable, sys._base_executable)
        # Installed packages can slow either Python's start, which would flatter the hooks.
        bare = min(milliseconds(partial(laptop.run, python, "-c", "pass")) for python in pythons)
        held = team.agent.post("runs/sync", project="api")["revision"]
        ask = partial(team.agent.post, "runs/sync", project="api", revision=held)
        asking, starting = milliseconds(ask), milliseconds(partial(ask, session=f"own-{number}"))
        start, spoke = timed("SessionStart", **session)
        prompt, answered = timed("UserPromptSubmit", **session, prompt=PROMPT)
        quiet, interrupted = timed("PreToolUse", **session, **touch)
        assert spoke and answered and not interrupted
        four = milliseconds(lambda: laptop.fire("SessionStart", session_id=f"claude-{number}"))
        laptop.wait_for_reports()
        team.agent.post("notes", **made_up_note(NOTES + number))
        after_write, _spoke = timed("SessionStart", session_id=f"later-{number}")
        return bare, asking, starting, start, prompt, quiet, four, after_write

    with fresh_portal(models=False) as portal:
        team = connect(portal, laptop)
        # In turns, so that a busy machine slows all alike.
        rounds = [one_round(number) for number in range(ROUNDS + 1)][1:]
    bare, asking, starting, start, prompt, quiet, four, after_write = map(
        median, zip(*rounds, strict=True)
    )
    report.line("python -c pass", f"{bare:.1f} ms")
    for name, whole, server, most in (
        (f"Session start, {NOTES:,} notes", start, starting, 3),
        ("A prompt that brings notes", prompt, asking, 2),
        ("A touched file with nothing to say", quiet, 0, 1.5),
        ("Claude Code's four start hooks together", four, starting, None),
        ("Session start straight after a write", after_write, 0, None),
    ):
        ratio = (whole - server) / bare
        report.line(name, f"{whole:.1f} ms, {whole / bare:.2f} times")
        if most:
            report.line(
                f"  less the server's {server:.1f} ms", f"{ratio:.2f} times", ratio, most=most
            )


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
    portal.scripts["sync"] = lambda handler: portal.closing.wait()
    seconds = max(milliseconds(laptop.start) for _round in range(3)) / 1_000
    report.line("Session start, silent server, slowest of 3", f"{seconds:.2f} s", seconds, most=2)


def main():
    report = Report()
    with TemporaryDirectory() as folder, Recorder() as portal:
        during_a_session(report, Laptop(Path(folder, "starting")))
        laptop = Laptop(Path(folder, "ending"))
        laptop.install(portal, "--tier", "full", "--send-messages")
        session_end(report, laptop, portal)
        silent_server(report, laptop, portal)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
