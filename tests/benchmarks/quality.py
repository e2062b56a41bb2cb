"""Scores the local model through the REST API of a real portal. See docs/figures.md."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from tests.benchmarks import learning
from tests.benchmarks.common import Report, by_group, fresh_portal, made_up_note, read_rows
from tests.support.portal import wait_until

PATIENCE = 3_600
BACKLOG = 1_000
PARTS = ("learning", "topics", "conflicts")


def seconds_to_decide(agent, text):
    start = time.perf_counter()
    note = agent.add(text)
    path = f"notes/{note['id']}"
    wait_until(lambda: agent.get(path)["status"] != "checking", "a check is over", pause=0.05)
    return note["id"], time.perf_counter() - start


def score_search(report, team, rows):
    hits = [
        row["answer"]
        in [n["text"] for n in team.agent.get("notes", q=row["query"], limit=3)["results"]]
        for row in rows
    ]
    report.share("Search: answer in the top 3", hits, least=0.90)
    by_group(report, rows, hits, "why")


def score_conflicts(report, team, rows, pins):
    """Each new note meets an idle queue, so this also times the check."""
    ids, seconds = [], []
    for row in rows:
        note_id, took = seconds_to_decide(team.agent, row["new"])
        team.agent.wait_until_idle()
        ids.append(note_id)
        seconds.append(took)

    notes = [team.agent.get(f"notes/{note_id}") for note_id in ids]
    conflicts = team.agent.get("conflicts", limit=1_000)["results"]
    pairs = {(c["pinned_note"]["id"], c["new_note"]["id"]) for c in conflicts}

    def held(note):
        return note["status"] == "conflicted"

    def merged(note):
        events = team.agent.get(f"notes/{note['id']}/history")["results"]
        return note["id"] in pins.values() or any(e["event"] == "merged" for e in events)

    def labelled(label, wanted=True):
        return [
            (row, note)
            for row, note in zip(rows, notes, strict=True)
            if (row["label"] == label) == wanted
        ]

    contrary = labelled("conflict")
    caught = [held(note) and (pins[row["pinned"]], note["id"]) in pairs for row, note in contrary]
    report.share("Conflicts caught", caught, least=0.85)
    for field in ("why", "lang"):
        by_group(report, [row for row, _ in contrary], caught, field)
    others = labelled("conflict", wanted=False)
    report.share("Other notes flagged", (held(note) for _, note in others), most=0.05)
    by_group(report, [row for row, _ in others], [held(note) for _, note in others], "why")
    report.share("Wrongly merged", (merged(n) for _, n in labelled("duplicate", False)), most=0.01)
    into_own_pin = (
        pins[r["pinned"]] in (n["id"], n["superseded_by"]) for r, n in labelled("duplicate")
    )
    report.share("Paraphrases merged", into_own_pin, least=0.75)
    report.line(
        "Conflicts shown among the pins", str(sum(c["new_note"]["pinned"] for c in conflicts))
    )
    report.line("Time to decide, median", f"{median(seconds):.2f} s", median(seconds), most=3)


def score_filing(report, team, rows):
    ids = [team.agent.add(row["text"])["id"] for row in rows]
    team.agent.wait_until_idle(PATIENCE)
    notes = [team.agent.get(f"notes/{note_id}") for note_id in ids]
    for field, least in (("topic", 0.92), ("kind", 0.88)):
        right = [
            n[field].lower().replace(" ", "-") == r[field] for r, n in zip(rows, notes, strict=True)
        ]
        report.share(f"{field.capitalize()} right", right, least=least)
        by_group(report, rows, right, field)


def measure_backlog(report, portal, team, rows):
    neighbour = portal.new_team()
    for number in range(BACKLOG):
        team.agent.add(made_up_note(number)["text"], kind="fact")
    checks, filings = [], []
    for number, row in enumerate(rows[:15]):
        checks.append(seconds_to_decide(team.agent, f"{row['new']} ({number})"[-500:])[1])
        start = time.perf_counter()
        neighbour.agent.add(row["pinned"])
        neighbour.agent.wait_until_idle()
        filings.append(time.perf_counter() - start)
    waiting = team.agent.get("status")["pending"]
    report.line(f"With {waiting} jobs waiting: time to decide", f"{median(checks):.2f} s")
    report.line("  all of a note's work in another workspace", f"{median(filings):.2f} s")


def peak_gigabytes(pids):
    """The sum of each process's peak on Linux; elsewhere, of its size now."""
    if not Path("/proc/self/status").exists():
        sizes = subprocess.check_output(
            ["ps", "-o", "rss=", "-p", ",".join(map(str, pids))]
        ).split()
    else:
        sizes = [Path(f"/proc/{p}/status").read_text().split("VmHWM:")[1].split()[0] for p in pids]
    return sum(map(int, sizes)) * 1024 / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the cases, as JSON lines")
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    cases = {path.stem: read_rows(path) for path in options.folder.glob("*.jsonl")}
    for part in PARTS:
        if options.only not in (None, part):
            cases.pop(part, None)
    if not cases.keys() & PARTS:
        parser.error(f"{options.folder} holds no file for {options.only or ', '.join(PARTS)}")
    report = Report()

    with fresh_portal(models=True) as portal:
        if "learning" in cases:
            learning.score_chats(report, portal, cases["learning"])
            for path in sorted(options.folder.glob("public/*.jsonl")):
                learning.score_requests(report, portal, path.stem, read_rows(path))
            learning.measure_waits(report, portal)
        if "topics" in cases:
            score_filing(report, portal.new_team(), cases["topics"])
        if rows := cases.get("conflicts"):
            team = portal.new_team(max_notes=10_000)
            pins = {row["pinned"]: team.admin.add(row["pinned"])["id"] for row in rows}
            team.agent.wait_until_idle(PATIENCE)
            if "search" in cases:
                score_search(report, team, cases["search"])
            score_conflicts(report, team, rows, pins)
            measure_backlog(report, portal, team, rows)
        peak = peak_gigabytes(portal.processes("worker"))
        report.line("Worker's memory at its peak", f"{peak:.2f} GB", peak, most=3)
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
