"""The largest import and vault, while someone else keeps asking: python -m tests.benchmarks.large

The web process may allocate 1 GB. Linux only.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.common import Report, fresh_portal, made_up_note, milliseconds
from tests.benchmarks.quality import peak_gigabytes
from tests.client.laptop import Laptop, login

FILES, FILE_CHARS = 42, 480_000
VAULT_NOTES = 10_000
TOO_MUCH = {
    "300,000 links": ("notes", {"text": "x", "links": [0] * 300_000}),
    "300,000 messages": ("messages", {"channel": "chat", "thread": "t", "messages": [0] * 300_000}),
    "6 million lists": ("imports/preview", {"files": [[]] * 6_000_000}),
    "3 million items": (
        "imports/preview",
        {"files": [{"path": f"{n}.md", "text": "- a\n" * 100_000} for n in range(30)]},
    ),
    "A body of 21 MB": ("imports/preview", {"files": "x" * 22_000_000}),
}


def page(number):
    def paragraph(first):
        return " ".join(made_up_note(first + n)["text"] for n in range(5))[:499]

    text, first = f"# Handbook {number}\n", number * 10_000
    while len(text) < FILE_CHARS:
        text += f"\n## Part {first}\n" * (first % 40 == 0) + f"\n{paragraph(first)}\n"
        first += 5
    return text


def while_serving(report, name, laptop, team, other, *arguments):
    """Runs memoryctl, and meanwhile starts a run in another workspace ten times a second."""
    command, environment = [*laptop.program, *arguments], laptop.environment | login(team.agent)
    options = {"cwd": laptop.repository, "env": environment, "capture_output": True, "text": True}
    started, waits = time.monotonic(), []
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(subprocess.run, command, **options)
        while not (waits and work.done()):
            waits.append(milliseconds(lambda: other.agent.post("runs")))
            time.sleep(0.1)
    done = work.result()
    assert done.returncode == 0, done.stdout[-500:] + done.stderr[-500:]
    report.line(name, f"{time.monotonic() - started:.0f} s", None)
    print(f"  {done.stdout.splitlines()[-1]} Lines of progress: {len(done.stderr.splitlines())}.")
    report.line("  other runs: median, longest", f"{median(waits):.0f} ms, {max(waits):.0f} ms")


def importing(report, portal, laptop, other):
    laptop.write({f"handbook/page-{n}.md": page(n) for n in range(FILES)})
    size = sum(path.stat().st_size for path in laptop.repository.glob("handbook/*")) / 1e6
    team, arguments = portal.new_team(max_notes=100_000), ("--yes", "--scope", "workspace")
    while_serving(
        report, f"Import of {size:.1f} MB", laptop, team, other, "import", "handbook", *arguments
    )


def syncing(report, portal, laptop, other):
    team, sync = portal.new_team(max_notes=100_000), ("vault", "sync", "../vault")
    laptop.memoryctl(*sync, **login(team.agent))
    (folder := laptop.folder / "vault/notes").mkdir(exist_ok=True)
    for n in range(VAULT_NOTES):
        text = made_up_note(n)["text"]
        (folder / f"note-{n}.md").write_text(f"---\nscope: workspace\nkind: fact\n---\n{text}\n")
    while_serving(report, f"A vault of {VAULT_NOTES:,} new notes", laptop, team, other, *sync)
    team.agent.add("One more.")
    while_serving(report, "The same vault again", laptop, team, other, *sync)


def refusing(report, portal, laptop, other):
    for name, (path, body) in TOO_MUCH.items():
        content, started = json.dumps(body, separators=",:").encode(), time.monotonic()
        status, answer = other.agent.another().raw("POST", path, content)
        shown = f"{status}, {len(answer)} bytes, {time.monotonic() - started:.2f} s"
        report.line(name, shown, len(answer), most=300)


def main():
    parts = {"refusing": refusing, "syncing": syncing, "importing": importing}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=parts)
    only, report = parser.parse_args().only, Report()
    with TemporaryDirectory() as folder, fresh_portal(models=False) as portal:
        laptop, other, web = Laptop(folder), portal.new_team(), portal.processes("web")
        resource.prlimit(web[0], resource.RLIMIT_DATA, (2**30, 2**30))
        for name, part in parts.items():
            if only in (None, name):
                part(report, portal, laptop, other)
        report.line("The web process's memory at its peak", f"{peak_gigabytes(web):.2f} GB")
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
