"""Sends the changed files, and works out what the vault holds once the portal has answered."""

from __future__ import annotations

from collections import Counter
from typing import Any

from memoryportal.client.terminal import say
from memoryportal.client.vault.manifest import Entry
from memoryportal.client.vault.remote import BATCH, Remote, Result
from memoryportal.client.vault.survey import Change, Survey
from memoryportal.formats import vault_layout


class Upload:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.entries = dict(survey.manifest.entries)
        self.outcomes: Counter[str] = Counter()
        # The content, by hash, of the files whose every word is now in the portal.
        self.accepted: dict[str, str] = {}

    def send(self, remote: Remote, bases: dict[str, str], attempt: str) -> None:
        changes = self.survey.changes
        bodies = [_body(change, bases) for change in changes]
        answered = list(zip(changes, remote.send(bodies, attempt)))
        # First all that leave a path, since another note's file may have moved there.
        for change, result in answered:
            old = change.entry.path if change.entry and change.seen else ""
            still_archived = old in self.survey.files and not vault_layout.in_use(old)
            if old and not still_archived and result.outcome != "refused":
                del self.entries[old]
        filed = {entry.note: entry.path for entry in self.entries.values()}
        for (change, result), body in zip(answered, bodies):
            if change.seen and result.outcome == "refused":
                self.survey.refuse(change, " ".join(result.notices))
                continue
            twin = filed.setdefault(result.note, change.path)
            if is_copy := twin != change.path and vault_layout.in_use(twin):
                result.notices.append(f"{twin} says this already.")
            self._report(change, result, in_full=len(changes) <= BATCH)
            self._record(change, result, is_complete=not is_copy and _is_complete(body, result))
        self._link(remote, answered)

    def _record(self, change: Change, result: Result, *, is_complete: bool) -> None:
        if change.seen:
            born_here = result.born_here or bool(change.entry and change.entry.born_here)
            entry = Entry(change.path, change.seen.hash, result.note, born_here, result.extra)
            self.entries[change.path] = entry
            if is_complete:
                self.accepted[change.seen.hash] = change.seen.content

    def _report(self, change: Change, result: Result, *, in_full: bool) -> None:
        if result.outcome != "unchanged":
            self.outcomes[result.outcome] += 1
        if result.notices or (in_full and result.outcome != "unchanged"):
            notices = " ".join(result.notices)
            say(f"{result.outcome:<10}{change.path}{': ' * bool(notices)}{notices}")

    def _link(self, remote: Remote, answered: list[tuple[Change, Result]]) -> None:
        files = [*self.survey.manifest.entries.values(), *self.entries.values()]
        ids = {vault_layout.name_key(vault_layout.name_of(f.path)): f.note for f in files if f.note}

        def resolved(names: list[str]) -> list[int]:
            return [ids[key] for key in map(vault_layout.name_key, names) if key in ids]

        linking = [(change, result) for change, result in answered if result.link or result.unlink]
        results = remote.relink(
            [
                {"note": r.note, "add": resolved(r.link), "drop": resolved(r.unlink)}
                for _, r in linking
            ]
        )
        for (change, asked), result in zip(linking, results):
            unknown = [f"[[{name}]] is no note." for name in asked.link if not resolved([name])]
            if reasons := unknown + result.notices:
                say(f"{'unlinked':<10}{change.path}: {' '.join(reasons)}")
                self.accepted.pop(self.entries[change.path].hash, None)


def _body(change: Change, bases: dict[str, str]) -> dict[str, Any]:
    return {
        "path": change.path,
        "content": change.seen.content if change.seen else None,
        "note": change.note,
        "base": bases.get(change.entry.hash) if change.entry else None,
    }


def _is_complete(body: dict[str, Any], result: Result) -> bool:
    """Whether the portal has all that the file said. It tells edits only from a base."""
    passed_over = result.outcome == "unchanged" and result.notices
    # Comments stay out of a note, so the file that has some is set aside before it is replaced.
    has_comments = any(mark in (body["content"] or "") for mark in ("%%", "<!--"))
    return not (passed_over or has_comments) and (body["note"] is None or body["base"] is not None)
