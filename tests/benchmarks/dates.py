"""Which notes get an end, through a real portal: python -m tests.benchmarks.dates FILE

Each row of the file has a note's `text`, and whether it says when it `ends`.
"""

import sys
from pathlib import Path

from tests.benchmarks.common import Report, fresh_portal, read_rows


def main():
    rows, report = read_rows(Path(sys.argv[1])), Report()
    with fresh_portal(models=False, flags=["--web-only"]) as portal:
        agent = portal.new_team().agent
        got = [(row["ends"], bool(agent.add(row["text"])["expires_at"])) for row in rows]
    report.share("Notes that say when they end, and do", (g for ends, g in got if ends), least=0.75)
    report.share("Other notes that got an end", (g for ends, g in got if not ends), most=0)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
