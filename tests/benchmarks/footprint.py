"""Installs the committed code afresh, lets it fetch its models, and measures disk and memory."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import filling
from tests.benchmarks.common import Report
from tests.benchmarks.reads import wait_until_it_searches_by_meaning
from tests.support.portal import Portal, wait_until

ROOT = Path(__file__).parents[2]
NOTES = 1_000
MB = 10**6


def wheel(folder):
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder]
    subprocess.run([*pip, git_address(folder)], check=True)
    return next(folder.glob("*.whl"))


def git_address(folder):
    return f"git+{ROOT.as_uri()}"


def install(source, folder):
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    python = folder / "venv/bin/python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", source], check=True, cwd=folder)
    return python


def size_on_disk(folder):
    return sum(path.lstat().st_blocks * 512 for path in folder.rglob("*"))


def memory_held(portal):
    return sum(process.memory_full_info().pss for process in portal.family())


def do_the_main_job(portal):
    """Learns, files, holds a conflict, searches and recalls, and says the most memory it held."""
    team, most = portal.new_team(max_notes=2 * NOTES), 0
    filling.fill(portal, team, NOTES)
    team.admin.add("Use pnpm, never npm.", kind="rule")
    held = team.agent.add("Always install packages with npm, not pnpm.", kind="rule")
    filed = team.agent.add("The staging database runs on port 5433.")
    for text in filling.varied_texts()[NOTES : NOTES + 10]:
        team.agent.add((f"{text} " * 20)[:500])
    messages = [{"id": "1", "text": "From now on, always write commit messages in English."}]
    team.admin_agent.post("messages", channel="chat", thread="one", messages=messages, final=True)

    def is_idle():
        nonlocal most
        team.agent.get("notes", q="which package manager do we use")
        team.agent.post("runs")
        most = max(most, memory_held(portal))
        return team.agent.get("status") == {"model": "ready", "pending": 0}

    wait_until(is_idle, "the work is done", seconds=900)
    wait_until_it_searches_by_meaning(team.agent)
    assert team.agent.get(f"notes/{held['id']}")["status"] == "conflicted"
    assert team.agent.get(f"notes/{filed['id']}")["topic"] == "Environment"
    assert "commit messages in English" in team.admin_agent.post("runs")["context"]
    return most


def main():
    report = Report()
    for name, source in (("The wheel", wheel), ("A Git URL", git_address)):
        with TemporaryDirectory() as temporary:
            folder = Path(temporary)
            python, start = install(source(folder), folder), time.perf_counter()
            size = size_on_disk(folder / "venv") / MB
            report.line(f"{name}: installed", f"{size:.0f} MB", size, most=450)
            empty = {
                "HF_HOME": str(folder / "models"),
                "MEMORYPORTAL_MODELS_DIR": "",
                "PYTHONPATH": "",
            }
            with Portal(folder, models=True, python=python, first_start=True, **empty) as portal:
                portal.new_team().agent.wait_until_idle()
                ready = f"{time.perf_counter() - start:.0f} s"
                report.line("  From an empty model cache to ready", ready)
                most = do_the_main_job(portal) / MB
            report.line("  Its processes' memory at most", f"{most:.0f} MB", most, most=1_500)
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
