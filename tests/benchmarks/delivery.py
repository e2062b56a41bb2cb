"""How much of a team's instructions reaches the model, from its files and from memory.

    python -m tests.benchmarks.delivery FOLDER [--client codex] [--session-chars N ...]

Each folder in FOLDER is a team. Its `files/` holds its instruction files: a final `.txt` is dropped
from a name, and a leading `dot-` becomes a dot. A row of its `tasks.jsonl` has a `prompt`, the
`files` that the job touches, and `needs`: pieces of the instructions that it must know.
"""

import argparse
import re
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.benchmarks.common import Report, fresh_portal, read_rows
from tests.client.laptop import Laptop, login
from tests.support.coding.clients import MISSING, ClaudeCode, Codex
from tests.support.coding.standin import StandIn

CLIENTS = {kind.name: kind for kind in (ClaudeCode, Codex)}
USUAL_CHARS = 38_000


class Outcome(NamedTuple):
    met: list[bool]
    # Of all that the model reads at the end of the task, and of what of that is our notes.
    chars: int
    note_chars: int
    tool_chars: int


def instruction_files(team):
    files = {}
    for path in sorted(path for path in (team / "files").rglob("*") if path.is_file()):
        name = path.relative_to(team / "files").as_posix().removesuffix(".txt")
        files[re.sub(r"(^|/)dot-", r"\1.", name)] = path.read_bytes()
    return files


def bare(text):
    """Line breaks and bold marks say nothing to a model."""
    return " ".join(text.replace("**", "").split())


def perform(client, task):
    """The prompt, then each of the task's files read."""
    session = client.ask(task["prompt"], *map(client.read, task["files"]))
    text, tools = session.last, session.requests[0].body.get("tools", [])
    return Outcome(
        [bare(need) in bare(text) for need in task["needs"]],
        len(text),
        sum(map(len, re.findall(r"<memory>.*?</memory>", text, re.S))),
        sum(len(str(tool)) for tool in tools if "memoryportal" in tool.get("name", "")),
    )


def measure(team, portal, kind, budgets):
    """The outcomes of the team's tasks: with nothing, with its files, and at each budget."""
    tasks, files = read_rows(team / "tasks.jsonl"), instruction_files(team)
    with TemporaryDirectory() as folder, StandIn() as model:
        laptop = Laptop(folder)
        client = kind(laptop, model)
        sources = {name: "source\n" for task in tasks for name in task["files"]}
        laptop.write(sources)

        def perform_all():
            return [perform(client, task) for task in tasks]

        outcomes = {"nothing": perform_all()}
        laptop.write(files)
        outcomes["files"] = perform_all()

        people = portal.new_team()
        done = laptop.memoryctl("import", ".", "--project", "api", "--yes", **login(people.agent))
        assert done.returncode == 0, done.stdout + done.stderr
        for name in files:
            (laptop.repository / name).unlink()
        laptop.write(sources)
        laptop.install(people.agent, "--client", kind.name)
        for budget in budgets:
            portal.command("configure", "--workspace", people.slug, f"session_chars={budget}")
            outcomes[budget] = perform_all()
    return tasks, outcomes


def summarise(report, name, outcomes, way, **target):
    met = [need for outcome in outcomes[way] for need in outcome.met]
    report.share(f"{name}: needs met", met, least=target.get("least"))
    nothing, files, own = (sum(o.chars for o in outcomes[w]) for w in ("nothing", "files", way))
    if way != "files" and files > nothing:
        ratio = (own - nothing) / (files - nothing)
        notes = sum(outcome.note_chars for outcome in outcomes[way]) / (files - nothing)
        shown = f"{ratio:.2f} (notes {notes:.2f})"
        report.line("  characters, over the files'", shown, ratio, most=target.get("most"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--client", choices=CLIENTS, default="claude")
    parser.add_argument("--session-chars", type=int, nargs="*", default=[], help="to try as well")
    parser.add_argument("--misses", action="store_true", help="list the needs that were not met")
    options = parser.parse_args()
    teams = sorted(tasks.parent for tasks in options.folder.glob("*/tasks.jsonl"))
    if not teams:
        sys.exit(f"{options.folder} holds no folder with a tasks.jsonl.")
    if not CLIENTS[options.client].program():
        sys.exit(MISSING)

    report, budgets, whole = Report(), [USUAL_CHARS, *options.session_chars], defaultdict(list)
    with fresh_portal(models=False) as portal:
        for team in teams:
            tasks, outcomes = measure(team, portal, CLIENTS[options.client], budgets)
            summarise(report, f"{team.name}, files", outcomes, "files")
            summarise(report, f"{team.name}, memory", outcomes, USUAL_CHARS)
            for way in outcomes:
                whole[way] += outcomes[way]
            for task, outcome in zip(tasks, outcomes[USUAL_CHARS], strict=True):
                for need, met in zip(task["needs"], outcome.met, strict=True):
                    if options.misses and not met:
                        print(f"  missed: {need}")
    summarise(report, "All teams, files", whole, "files")
    summarise(report, "All teams, memory", whole, USUAL_CHARS, least=0.94, most=1.25)
    for budget in options.session_chars:
        summarise(report, f"With {budget:,} at the start", whole, budget)
    tool_chars = whole[USUAL_CHARS][0].tool_chars
    report.line("Not counted: the tools' definitions", f"{tool_chars:,} characters")
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
