import json
import random
import sys
import time
from collections import defaultdict
from contextlib import contextmanager, nullcontext
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from tests.support import postgres
from tests.support.portal import Portal

KINDS = ["rule", "fact", "lesson", "decision", "constraint", "reference"]
TOPICS = ["Working rules", "Writing", "Code", "Environment", "People", "Customer rules"]
SUBJECTS = ["billing service", "mobile app", "data warehouse", "help centre", "partner portal"]
CLAIMS = [
    "is deployed after the nightly tests have passed, by whoever is on call",
    "keeps its logs for a month and its audit trail for seven years",
    "needs a second review for every change to its public interface",
    "haftalık raporunu pazartesi sabahı ürün ekibine gönderir",
]


def made_up_note(number):
    dice = random.Random(number)
    return {
        "text": f"In region {number}, the {dice.choice(SUBJECTS)} {dice.choice(CLAIMS)}.",
        "kind": dice.choice(KINDS),
        "topic": dice.choice(TOPICS),
        "scope": "workspace",
    }


@contextmanager
def fresh_portal(*, models, on_postgres=False, **options):
    with TemporaryDirectory() as folder, postgres.Server() if on_postgres else nullcontext() as db:
        database = {"DATABASE_URL": db.new_database()} if db else {}
        with Portal(folder, models=models, **database, **options) as portal:
            yield portal


def read_rows(path):
    rows = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        try:
            rows += [json.loads(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            sys.exit(f"{path}, line {number}: {error.msg}")
    return rows


def by_group(report, rows, outcomes, field):
    groups = defaultdict(list)
    for row, outcome in zip(rows, outcomes, strict=True):
        name = row.get(field, "?")
        groups["mixed" if field == "lang" and "-" in name else name].append(outcome)
    for name in sorted(groups):
        report.share(f"  {name}", groups[name])


def milliseconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - start) * 1_000


def timed(api, method, path, body=None):
    """The milliseconds until the answer has been parsed, and the answer."""
    payload, start = body if body is None else json.dumps(body).encode(), time.perf_counter()
    status, content = api.raw(method, path, payload)
    answer, took = json.loads(content), (time.perf_counter() - start) * 1_000
    assert status < 300, answer
    return took, answer


def spread(times):
    return f"{median(times):.1f} ms, {quantiles(times, n=100, method='inclusive')[-1]:.1f} ms"


class Report:
    """Prints figures, each beside its target, and remembers whether all were met."""

    def __init__(self):
        self.all_met = True

    def line(self, name, shown, value=None, *, least=None, most=None, target=""):
        verdict = ""
        if least is not None or most is not None:
            met = value >= least if most is None else value <= most
            self.all_met &= met
            bound = f"at least {target or least}" if most is None else f"at most {target or most}"
            verdict = f"{bound}: {'met' if met else 'MISSED'}"
        print(f"{name:<48}{shown:<26}{verdict}", flush=True)

    def share(self, name, outcomes, *, least=None, most=None):
        outcomes = list(outcomes)
        if not outcomes:
            return self.line(name, "no cases")
        value = sum(outcomes) / len(outcomes)
        shown = f"{value:.1%} ({sum(outcomes)}/{len(outcomes)})"
        bound = least if most is None else most
        target = "" if bound is None else f"{100 * bound:g}%"
        return self.line(name, shown, value, least=least, most=most, target=target)
