"""Sends an import to the portal in batches, and waits when told to slow down."""

from __future__ import annotations

import json
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from memoryportal.client.errors import Problem
from memoryportal.client.files import json_object
from memoryportal.client.portal import Portal

BATCH = 50
# Refusals in a row at the ceiling, after which the rest is not tried.
HOPELESS = 500
LARGEST_REQUEST_BYTES = 20 * 1024 * 1024
SECONDS = 900
PROGRESS_SECONDS = 5

Json = dict[str, Any]


def preview(portal: Portal, texts: dict[str, str], **options: Any) -> Json:
    files = [{"path": path, "text": text} for path, text in texts.items()]
    return _post(portal, "preview", {"files": files, **options}, expect="new")


def follow(portal: Portal, texts: dict[str, str], **options: Any) -> Iterator[Json]:
    """One report for each request. A first sync of a large repository takes several."""
    files = [{"path": path, "text": text} for path, text in texts.items()]
    while True:
        yield (report := _post(portal, "follow", {"files": files, **options}, expect="changes"))
        if not report["remaining"]:
            return


def store(portal: Portal, plan: Json) -> Iterator[tuple[Json, Json]]:
    """Each note with its receipt, and again if its links were refused."""
    linked = {file for note in _all(plan) for file in note["links"]}
    # Known notes are sent only to learn the ids that links need.
    notes = plan["new"] + plan["to_pin"]
    placed = {note["note"] for note in plan.get("to_place", [])}
    notes += [
        note
        for note in plan["known"]
        if note["links"] or note["file"] in linked or note.get("note") in placed
    ]
    notes.sort(key=lambda note: _turn(note, pins_first=bool(plan["excess"])))

    ids = {}
    refused_in_a_row = 0
    for done, (note, receipt) in enumerate(zip(notes, _in_batches(portal, "notes", notes)), 1):
        if receipt["note"]:
            ids[note["file"]] = receipt["note"]
        yield note, receipt
        refused_in_a_row = (refused_in_a_row + 1) * (receipt["outcome"] == "refused")
        if plan["excess"] and refused_in_a_row >= HOPELESS and done % BATCH == 0:
            print(f"Memory is full. {len(notes) - done} more were not sent.", file=sys.stderr)
            break

    linking = [note for note in notes if note["links"] and note["file"] in ids]
    bodies = [
        {"note": ids[note["file"]], "targets": [ids[file] for file in note["links"] if file in ids]}
        for note in linking
    ]
    for note, receipt in zip(linking, _in_batches(portal, "links", bodies)):
        if receipt["outcome"] == "refused":
            yield note, {"outcome": "unlinked", "message": f"No links: {receipt['message']}"}


def _turn(note: Json, *, pins_first: bool) -> tuple[bool, bool, bool]:
    """After the pins, a note waits to be checked against them. Shared notes open the topics."""
    return note["unchecked"], note["pinned"] != pins_first, note["scope"] == "personal"


def _all(plan: Json) -> list[Json]:
    return [*plan["new"], *plan["to_pin"], *plan["known"]]


def _in_batches(portal: Portal, name: str, entries: list[Json]) -> Iterator[Json]:
    for start in range(0, len(entries), BATCH):
        batch = entries[start : start + BATCH]
        results = _post(portal, name, {name: batch}, expect="results")["results"]
        if len(entries) > BATCH:
            print(f"{name.capitalize()}: {start + len(batch)} of {len(entries)}", file=sys.stderr)
        yield from results


@contextmanager
def _showing_signs_of_life(size: int) -> Iterator[None]:
    def tell() -> None:
        while not answered.wait(PROGRESS_SECONDS):
            waited = time.monotonic() - started
            print(f"The portal is reading {size / 2**20:.1f} MB: {waited:.0f} s", file=sys.stderr)

    answered, started = threading.Event(), time.monotonic()
    threading.Thread(target=tell, daemon=True).start()
    try:
        yield
    finally:
        answered.set()


def _post(portal: Portal, route: str, body: Json, *, expect: str) -> Json:
    content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
    if len(content) > LARGEST_REQUEST_BYTES:
        raise Problem("These files hold more than 20 MB. Import one subfolder at a time.")
    while True:
        with _showing_signs_of_life(len(content)):
            response = portal.request("POST", f"/api/v1/imports/{route}", content, seconds=SECONDS)
        pause = response.headers.get("retry-after", "")
        if response.status != 429 or not pause.isdecimal():
            break
        print(f"Waiting {pause} s for the portal's write rate.", file=sys.stderr)
        time.sleep(int(pause))
    if not isinstance((answer := json_object(response.body)).get(expect), list):
        raise portal.refusal(response)
    return answer
