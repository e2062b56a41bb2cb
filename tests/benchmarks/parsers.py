"""Whether ten times the text takes about ten times as long, on the most repetitive input.

python -m tests.benchmarks.parsers [--rows N] [--seed N]
"""

import argparse
import gc
import os
import sys
import time

import django

from tests.benchmarks.common import Report

SMALL = 4_000
# About twelve, with room for the noise in the worst of some hundred ratios.
MOST = 15
# Below this, a ratio is noise, and no request could be stalled by it.
LEAST_SECONDS = 0.01


def seconds(parse, text, tries):
    def once():
        started = time.thread_time()
        parse(text)
        return time.thread_time() - started

    return min(once() for _try in range(tries))


def growth(parse, opening, unit):
    """The ratio, and the larger text's time. A ratio that looks bad is measured more carefully."""
    # Both must be within the limit on front matter, or they would be read in different ways.
    sizes = (1_900, 19_000) if (opening + unit).startswith("---") else (SMALL, 10 * SMALL)
    small, large = (opening + unit * (size // len(unit)) + "\n---\na" for size in sizes)
    for tries in (1, 5):
        longer = seconds(parse, large, tries)
        ratio = longer / seconds(parse, small, tries) if longer >= LEAST_SECONDS else 0
        if ratio <= 12 or longer > 2:
            break
    return ratio, longer, opening, unit


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=200, help="random rows of special characters")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    gc.freeze()
    from tests.support.parsers import PARSERS, repetitions

    report = Report()
    for name, parse in PARSERS.items():
        found = [growth(parse, *text) for text in repetitions(options.seed, options.rows)]
        ratio, slowest = max(found)[0], max(row[1] for row in found)
        shown = f"{ratio:.1f} times, {slowest * 1_000:.0f} ms"
        report.line(f"{name}: worst ratio, longest time", shown, ratio, most=MOST)
        for ratio, took, opening, unit in sorted(found, reverse=True)[:25]:
            if ratio > MOST:
                print(f"  {opening!r} and {unit!r}: {ratio:.0f} times, {took * 1_000:.0f} ms")
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
