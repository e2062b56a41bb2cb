"""The CPU time that importing notes takes, until all are filed, against an earlier release."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import filling
from tests.benchmarks.common import Report
from tests.support.portal import Portal, wait_until

ROOT = Path(__file__).parents[2]
NOTES_IN_A_FILE = BATCH = 50
PIN = "Use pnpm for every package, and never npm."
CONTRADICTIONS = [
    {"text": "Our packages are installed with npm, not with pnpm.", "kind": "fact"},
    {"text": "Always use npm for packages. Never use pnpm.", "kind": "rule"},
    {"text": "We dropped pnpm, and every package now uses npm."},
    {"text": "Paketler için pnpm değil, npm kullanılır.", "kind": "fact"},
]


def files_of(count):
    """Plain notes, not instruction files, so that each is compared with those of other files."""
    texts = [" ".join(text.split()) for text in filling.varied_texts()[:count]]
    return [
        {
            "path": f"notes/{start}.md",
            "text": "".join(f"- {text}\n" for text in texts[start : start + NOTES_IN_A_FILE]),
        }
        for start in range(0, count, NOTES_IN_A_FILE)
    ]


def cpu_seconds(portal):
    return sum(sum(process.cpu_times()[:2]) for process in portal.family())


def seconds_until_held(agent, fields):
    start, note = time.perf_counter(), agent.add(**fields)
    while agent.get(f"notes/{note['id']}")["status"] != "conflicted":
        if time.perf_counter() - start > 15:
            return None
        time.sleep(0.1)
    return time.perf_counter() - start


def measure(portal, count, contradictions=()):
    """The notes stored, the CPU seconds, and the seconds until each contradiction was held."""
    team = portal.new_team(max_notes=2 * count)
    team.admin.add(PIN, kind="rule")
    team.agent.wait_until_idle()
    before, waits, contradictions = cpu_seconds(portal), [], list(contradictions)

    new = team.agent.post("imports/preview", files=files_of(count), scope="workspace")["new"]
    for start in range(0, len(new), BATCH):
        team.agent.post("imports/notes", notes=new[start : start + BATCH])
        if contradictions and start // BATCH == len(new) // BATCH // 2:
            waits.append(seconds_until_held(team.agent, contradictions.pop()))
    # The others come at even steps of the backlog.
    backlog = team.agent.get("status")["pending"]
    for left in range(len(contradictions), 0, -1):
        most = backlog * left / (len(contradictions) + 0.5)
        wait_for_backlog(team.agent, most)
        waits.append(seconds_until_held(team.agent, contradictions[left - 1]))
    wait_for_backlog(team.agent, 0)
    return len(new), cpu_seconds(portal) - before, waits


def wait_for_backlog(agent, most):
    wait_until(lambda: agent.get("status")["pending"] <= most, "it shrinks", seconds=7_200, pause=2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="such as 048c070, which needs torch")
    parser.add_argument("--notes", type=int, default=1_000)
    options, report = parser.parse_args(), Report()

    with TemporaryDirectory() as folder, Portal(folder, models=True) as portal:
        stored, seconds, waits = measure(portal, options.notes, CONTRADICTIONS)
    report.line("Today", f"{seconds:.0f} s for {stored} notes")
    held = [wait for wait in waits if wait is not None]
    report.share("Contradictions held within 15 seconds", (w is not None for w in waits), least=1)
    shown = ", ".join(f"{wait:.1f}" for wait in held)
    report.line("  after so many seconds", shown, max(held, default=15), most=5)

    if options.against:
        with TemporaryDirectory() as folder, TemporaryDirectory() as code:
            archive = subprocess.check_output(["git", "archive", options.against], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", code], input=archive, check=True)
            with Portal(folder, models=True, first_start=True, PYTHONPATH=code) as portal:
                portal.team_maker = Path(code, "tests/support/team_maker.py")
                stored_then, seconds_then, _waits = measure(portal, options.notes)
        report.line(options.against, f"{seconds_then:.0f} s for {stored_then} notes")
        ratio = seconds / seconds_then
        report.line("Today against then", f"{ratio:.2f}", ratio, most=0.25)
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
