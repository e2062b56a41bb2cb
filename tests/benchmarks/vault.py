"""What a sync costs, with memoryctl as a process: python -m tests.benchmarks.vault"""

import sys
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.common import Report, fresh_portal, made_up_note, milliseconds
from tests.client.laptop import Laptop, login

ROUNDS = 7


def measure(portal, count):
    team = portal.new_team()
    for number in range(count):
        (team.agent if number % 5 else team.admin).add(**made_up_note(number))
    with TemporaryDirectory() as folder:
        laptop = Laptop(folder)

        def sync(name, *arguments, rest=team.agent):
            def run():
                done = laptop.memoryctl("vault", "sync", f"../{name}", *arguments, **login(rest))
                assert done.returncode == 0, done.stdout + done.stderr

            return milliseconds(run)

        rounds = [(sync(number), sync(number)) for number in range(ROUNDS)]
        full, unchanged = map(median, zip(*rounds, strict=True))
        moved = sync(0, "--as-person", "--yes", rest=portal.new_team().admin)
    return full, unchanged, moved


def main():
    with fresh_portal(models=False) as portal:
        small, large = measure(portal, 100), measure(portal, 1_000)
    report = Report()
    for name, few, many in zip(("Full", "No change", "Moving in"), small, large, strict=True):
        report.line(f"{name}: 100 notes, 1,000 notes", f"{few:.0f} ms, {many:.0f} ms")
    for name, ratio, most in (
        ("Full, 1,000 against 100", large[0] / small[0], 12),
        ("Moving in, 1,000 against 100", large[2] / small[2], 12),
        ("No change against full, 1,000", large[1] / large[0], 1 / 3),
    ):
        report.line(name, f"{ratio:.2f}", ratio, most=most, target=f"{most:.2f}")
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
