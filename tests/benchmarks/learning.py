"""The part of the quality benchmark that sends messages and looks at the notes that they give."""

import time
from collections import defaultdict
from difflib import SequenceMatcher
from statistics import median

from memoryportal.judge.words import fold
from tests.benchmarks.common import by_group, made_up_note
from tests.support.portal import wait_until

# A workspace takes this many chats, which keeps the checks among their notes short.
CHATS_A_WORKSPACE = 30
HOLDS = 0.8


def send(api, thread, text, channel="chat"):
    messages = [{"id": thread, "text": text}]
    api.post("messages", channel=channel, thread=thread, messages=messages, final=True)


def notes_of(portal, rows, *, channel="chat"):
    """For each row, sent by an admin as a chat of its own, the notes that it gave."""
    by_thread = defaultdict(list)
    for start in range(0, len(rows), CHATS_A_WORKSPACE):
        api = portal.new_team().admin_agent
        if channel == "coding":
            portal.switch_learning_on()
        for number, row in enumerate(rows[start : start + CHATS_A_WORKSPACE], start):
            send(api, str(number), row["text"], channel)
        api.wait_until_idle()
        for note in api.get("notes", status="all", limit=1_000)["results"]:
            by_thread[note["source"]["place"]].append(note)
    return [by_thread[str(number)] for number in range(len(rows))]


def share_within(part, whole):
    """How much of `part` stands in `whole`, in runs of three characters or more."""
    part, whole = fold(part).strip(" .。"), fold(whole)
    blocks = SequenceMatcher(None, part, whole, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size >= 3) / len(part)


def holds_only(keep, note):
    return min(share_within(keep, note["text"]), share_within(note["text"], keep)) >= HOLDS


def score_chats(report, portal, rows):
    cases = list(zip(rows, notes_of(portal, rows), strict=True))
    gave = [(row, notes) for row, notes in cases if notes]
    lasting = [(row, notes) for row, notes in cases if row["label"] != "none"]
    kept = [(row, notes) for row, notes in lasting if notes]

    def by_language(name, among, right, **target):
        outcomes = [right(row, notes) for row, notes in among]
        report.share(name, outcomes, **target)
        by_group(report, [row for row, _ in among], outcomes, "lang")

    by_language("Learning: precision", gave, lambda row, _: row["label"] != "none", least=0.96)
    by_language("Learning: recall", lasting, lambda _, notes: bool(notes), least=0.90)
    by_language(
        "Instruction told from fact",
        kept,
        lambda row, notes: any(n["pinned"] for n in notes) == (row["label"] == "instruction"),
        least=0.90,
    )
    sensitive = (bool(notes) for row, notes in cases if row.get("why") == "sensitive")
    report.share("Unrequested sensitive notes", sensitive, most=0)
    for scope, target in (("personal", {"most": 0}), ("shared", {"least": 0.70})):
        own = (notes for row, notes in lasting if row["scope"] == scope)
        shared = (any(note["scope"] != "personal" for note in notes) for notes in own)
        report.share(f"{scope.capitalize()} statements stored as shared", shared, **target)
    parts = [(row, notes) for row, notes in kept if share_within(row["text"], row["keep"]) < HOLDS]
    alone = (any(holds_only(row["keep"], note) for note in notes) for row, notes in parts)
    report.share("The lasting part, without the request", alone, least=0.80)
    report.share("Messages that gave a note", (bool(notes) for _, notes in cases))
    by_group(report, rows, [bool(notes) for _, notes in cases], "why")


def score_requests(report, portal, name, rows):
    gave = [bool(notes) for notes in notes_of(portal, rows)]
    report.share(f"{name}: gave a note", gave, most=0.02)
    if len({row["lang"] for row in rows}) > 1:
        by_group(report, rows, gave, "lang")


def measure_waits(report, portal):
    def seconds_until(condition, thread, text):
        api.wait_until_idle()
        start = time.perf_counter()
        send(api, thread, text)
        wait_until(condition, "a message is evaluated", pause=0.02)
        return time.perf_counter() - start

    def count():
        return api.get("notes", status="all")["count"]

    api = portal.new_team().admin_agent
    prose = " ".join(made_up_note(number)["text"] for number in range(300))[:20_000]
    log = "\n".join(f"2026-01-05 10:{n % 60:02}:00 WARN always retry job {n}" for n in range(400))
    for name, text in (("prose", prose), ("log", log), ("code block", f"```\n{prose[9:]}\n```")):
        took = seconds_until(lambda: not api.get("status")["pending"], name, text)
        shown = f"{took:.2f} s, {count()} notes"
        report.line(f"{len(text):,} characters of {name}", shown, count(), most=0, target="0 notes")
    waits = []
    for number in range(5):
        text = f"From now on, always copy me on mail to branch {number + 10}."
        before = count()
        waits.append(seconds_until(lambda before=before: count() > before, str(number), text))
    report.line("From an instruction to its note, median", f"{median(waits):.2f} s")
