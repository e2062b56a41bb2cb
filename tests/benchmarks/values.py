"""Whether merges lose a value, through a real portal: python -m tests.benchmarks.values FILE

Each row of the file has a `first` and a `second` note, and whether they say the `same`.
"""

import sys
from pathlib import Path

from tests.benchmarks.common import Report, fresh_portal, read_rows


def main():
    rows, report = read_rows(Path(sys.argv[1])), Report()
    with fresh_portal(models=True) as portal:
        agent, ids = portal.new_team().agent, {}
        for side in ("first", "second"):
            ids[side] = [agent.add(row[side], kind="fact", topic="Code")["id"] for row in rows]
            agent.wait_until_idle()
        seconds = [agent.get(f"notes/{pk}") for pk in ids["second"]]
    lost, merged = [], []
    for row, first, second in zip(rows, ids["first"], seconds, strict=True):
        if row["same"]:
            merged.append(first in (second["id"], second["superseded_by"]))
        else:
            lost.append(second["status"] != "active" or second["id"] == first)
    report.share("Changed values that were lost", lost, most=0)
    report.share("Paraphrases merged", merged, least=0.7)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
