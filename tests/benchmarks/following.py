"""What following a large repository costs: python -m tests.benchmarks.following"""

import sys
from tempfile import TemporaryDirectory

from tests.benchmarks.common import Report, fresh_portal, made_up_note, milliseconds
from tests.client.laptop import Laptop, login

FILES, ITEMS = 50, 80


def instructions(file):
    rows = (
        f"\n## Part {item // 10}\n\n" * (item % 10 == 0)
        + f"- {made_up_note(file * ITEMS + item)['text']}\n"
        for item in range(ITEMS)
    )
    return "".join(rows)


def main():
    report = Report()
    with TemporaryDirectory() as folder, fresh_portal(models=False) as portal:
        laptop, team = Laptop(folder), portal.new_team()
        laptop.write({f"packages/p{n}/AGENTS.md": instructions(n) for n in range(FILES)})

        def follow(expected):
            done = laptop.memoryctl("follow", "--project", "api", **login(team.agent))
            assert expected in done.stdout, done.stdout + done.stderr

        first = milliseconds(lambda: follow(f"{FILES * ITEMS} added"))
        laptop.write({"packages/p7/AGENTS.md": instructions(7).replace("month", "week", 1)})
        again = milliseconds(lambda: follow("1 edited"))
    report.line(f"The first time, {FILES * ITEMS:,} notes", f"{first / 1_000:.1f} s")
    shown = f"{again / 1_000:.1f} s, {again / first:.2f} of that"
    report.line("With one line changed", shown, again / first, most=0.1)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
