"""The preview, as a person reads it."""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from memoryportal.client.imports.batches import Json
from memoryportal.client.terminal import say


def show(plan: Json) -> None:
    audiences = Counter(map(_audience, plan["new"]))
    usual = max(audiences, key=lambda audience: audiences[audience], default="")
    for title, notes in (("", plan["new"]), ("To pin, from ", plan["to_pin"])):
        for file, group in groupby(notes, lambda note: note["file"]):
            say(f"{title}{file}")
            above = ""
            for note in group:
                if (heading := _heading(note)) != above:
                    say(f"    {heading or '(no heading)'}")
                    above = heading
                marks = ["pinned"] * note["pinned"] + [_audience(note)] * (_audience(note) != usual)
                text = (f"[{', '.join(marks)}] " if marks else "") + note["text"]
                text += f"\nWhy: {note['rationale']}" if note["rationale"] else ""
                say(f"{note['line']:>6}  " + text.replace("\n", "\n        "))
    if plan["skipped"]:
        say("\nSkipped")
        for part in sorted(plan["skipped"], key=lambda part: (part["file"], part["line"] or 0)):
            say(f"  {place(part)}: {part['reason']}")

    shares = ", ".join(f"{count} {audience}" for audience, count in audiences.items())
    counts = [f"{len(plan['new'])} new" + (f" ({shares})" if shares else "")]
    counts += [f"{len(plan['to_pin'])} to pin"] * bool(plan["to_pin"])
    moved = f" ({len(plan['to_place'])} moved)" if plan.get("to_place") else ""
    counts += [f"{len(plan['known'])} imported before{moved}", f"{len(plan['skipped'])} skipped"]
    say(f"\n{', '.join(counts)}.")
    for notice in plan["notices"]:
        say(notice)


def place(part: Json) -> str:
    return f"{part['file']}:{part['line']}" if part["line"] else str(part["file"])


def _heading(note: Json) -> str:
    paths = ", ".join(note.get("paths", []))
    return f"{note.get('section', '')}{f' (for {paths})' * bool(paths)}".strip()


def _audience(note: Json) -> str:
    if note["scope"] == "personal":
        return f"for you alone in {note['project']}" if note["project"] else "for you alone"
    return f"for everyone in {note['project']}" if note["project"] else "for everyone"
