"""The time until a note's check is over, among 500 pins and among 50."""

import random
import sys
from statistics import median

from memoryportal.judge.training import corpus
from tests.benchmarks.common import Report, fresh_portal
from tests.benchmarks.judgement import import_as_pins
from tests.benchmarks.quality import seconds_to_decide

FEW, MANY, NOTES = 50, 500, 30


def main():
    items = [pin for pins in corpus.workspaces().values() for pin in pins if pin.from_a_file]
    notes = random.Random(0).sample([note for pin in items[:FEW] for note in pin.notes], NOTES)
    report, seconds = Report(), {FEW: [], MANY: []}
    with fresh_portal(models=True) as portal:
        teams = {count: portal.new_team() for count in seconds}
        for count, team in teams.items():
            text = "".join(f"- {' '.join(pin.pinned.split())}\n" for pin in items[:count])
            report.line("Pins", str(len(import_as_pins(team, {"AGENTS.md": text.encode()}))))
        for note in notes:
            for count, team in teams.items():
                seconds[count].append(seconds_to_decide(team.agent, note)[1])
                team.agent.wait_until_idle()
    many, few = median(seconds[MANY]), median(seconds[FEW])
    shown = f"{many:.2f} / {few:.2f} s = {many / few:.2f}"
    report.line(f"A verdict among {MANY} pins against {FEW}", shown, many / few, most=1.5)
    sys.exit(not report.all_met)


if __name__ == "__main__":
    main()
