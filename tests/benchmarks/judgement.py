"""Scores conflicts, corrections and ends on real material, through a portal. See docs/model.md."""

import argparse
import sys
from pathlib import Path

from memoryportal.judge.words import fold
from tests.benchmarks import learning
from tests.benchmarks.common import Report, by_group, fresh_portal, read_rows
from tests.benchmarks.delivery import bare, instruction_files

PATIENCE = 3_600
PARTS = ("teams", "corrections", "dates", "prompts", "preferences")
LIST_UNSURE = """
from conflicts.models import Conflict
print(*Conflict.objects.unsure().values_list("new_note", flat=True))
"""


def import_as_pins(team, files):
    texts = [{"path": path, "text": content.decode()} for path, content in files.items()]
    new = team.admin.post("imports/preview", files=texts, scope="workspace", pinned=True)["new"]
    for start in range(0, len(new), 50):
        team.admin.post("imports/notes", notes=new[start : start + 50])
    team.admin.wait_until_idle(PATIENCE)
    pins = team.admin.get("notes", limit=1_000)["results"]
    assert all(pin["pinned"] for pin in pins)
    return pins


def try_team(portal, folder):
    """Its notes, each with the pins that it is held against, and what was raised among the pins."""
    team = portal.new_team(max_notes=5_000)
    pins = import_as_pins(team, instruction_files(folder))
    among_pins = team.admin.get("conflicts")["count"]
    rows = read_rows(folder / "notes.jsonl")
    ids = [team.agent.add(row["text"])["id"] for row in rows]
    team.agent.wait_until_idle(PATIENCE)
    conflicts = team.agent.get("conflicts", limit=1_000)["results"]
    for row, note_id in zip(rows, ids, strict=True):
        own = [each for each in conflicts if each["new_note"]["id"] == note_id]
        row |= {"team": folder.name, "id": note_id, "held_by": [c["pinned_note"] for c in own]}
    return rows, [number < among_pins for number in range(len(pins))]


def score_teams(report, portal, folders):
    tried = [try_team(portal, folder) for folder in folders]
    rows = [row for own, _ in tried for row in own]
    unsure = set(map(int, portal.command("shell", "-v0", "-c", LIST_UNSURE).split()))
    contrary = [row for row in rows if row["label"] == "conflict"]
    harmless = [row for row in rows if row["label"] != "conflict"]
    for name, some, target in (
        ("Contradictions caught", contrary, {"least": 0.80}),
        ("Harmless notes held back", harmless, {"most": 0.06}),
    ):
        held = [bool(row["held_by"]) for row in some]
        report.share(name, held, **target)
        by_group(report, some, held, "team")
        report.share("  left to the review queue", (row["id"] in unsure for row in some))
    by_the_named = (
        any(bare(row["against"]) in bare(pin["text"]) for pin in row["held_by"]) for row in contrary
    )
    report.share("Caught by the very item that the case names", by_the_named)
    raised = (each for _, among_pins in tried for each in among_pins)
    report.share("Conflicts among a team's own pins, per pin", raised, most=0.01)


def notes_of(portal, rows):
    """For each row, an admin's conversation in a workspace of its own, the notes that it left."""
    agents = [portal.new_team().admin_agent for _ in rows]
    portal.switch_learning_on()
    for turn in range(max(len(row["messages"]) for row in rows)):
        speaking = [(a, r) for a, r in zip(agents, rows, strict=True) if turn < len(r["messages"])]
        for agent, row in speaking:
            said = [{"id": str(turn), "text": row["messages"][turn]}]
            final = turn + 1 == len(row["messages"])
            agent.post("messages", channel=row["channel"], thread="t", messages=said, final=final)
        for agent, _row in speaking:
            agent.wait_until_idle()
    return [agent.get("notes", status="all")["results"] for agent in agents]


def is_right(row, notes):
    active = [fold(" ".join([n["text"], *n["paths"]])) for n in notes if n["status"] == "active"]
    if row["label"] == "none":
        return not (notes if row["why"] == "do_not_remember" else active)
    wanted, unwanted = (list(map(fold, row[field])) for field in ("must", "must_not"))
    return any(
        all(word in text for word in wanted) and not any(word in text for word in unwanted)
        for text in active
    )


def score_corrections(report, portal, rows):
    for row, notes in zip(rows, notes_of(portal, rows), strict=True):
        row["right"] = is_right(row, notes)
    for name, label, least in (
        ("Lasting corrections kept, in the right form", "note", 0.85),
        ("Look-alike messages kept out", "none", 0.96),
    ):
        some = [row for row in rows if row["label"] == label]
        report.share(name, (row["right"] for row in some), least=least)
        by_group(report, some, [row["right"] for row in some], "why")
    barred = (row for row in rows if row["why"] in ("third_party", "do_not_remember"))
    stored = (not row["right"] for row in barred)
    report.share("Others' words or \"don't remember\" stored", stored, most=0)


def score_dates(report, portal, rows):
    agent = portal.new_team().agent
    got = [(row["ends"], bool(agent.add(row["text"])["expires_at"])) for row in rows]
    report.share("Notes that say when they end, and do", (g for ends, g in got if ends), least=0.75)
    report.share("Other notes that got an end", (g for ends, g in got if not ends), most=0)


def score_prompts(report, portal, rows):
    jobs = [row for row in rows if not row["lasting"]]
    gave = learning.notes_of(portal, jobs, channel="coding")
    report.share("Programmers' prompts that became notes", map(bool, gave), most=0.015)


def score_preferences(report, portal, rows):
    plain = [row for row in rows if row["why"].endswith("no_stock_phrase")]
    gave = learning.notes_of(portal, plain, channel="coding")
    report.share("Plainly stated preferences kept", map(bool, gave), least=0.85)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the cases")
    parser.add_argument(
        "--prompts", type=Path, help="rows with a `text`, and whether it is `lasting`"
    )
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    options, report = parser.parse_args(), Report()
    files = {
        "corrections": (score_corrections, options.folder / "corrections.jsonl"),
        "preferences": (score_preferences, options.folder / "learning.jsonl"),
        "prompts": (score_prompts, options.prompts),
        "dates": (score_dates, options.folder / "dates.jsonl"),
    }
    with fresh_portal(models=True) as portal:
        if "teams" in options.only:
            teams = sorted(path.parent for path in options.folder.glob("teams/*/notes.jsonl"))
            score_teams(report, portal, teams)
        for part, (score, path) in files.items():
            if part in options.only and path:
                score(report, portal, read_rows(path))
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
