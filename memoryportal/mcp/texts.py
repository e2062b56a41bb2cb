"""Notes as tool results."""

from collections.abc import Iterable, Sequence
from typing import Any

from memoryportal.core.errors import Refusal
from memoryportal.mcp.visits import Visit
from notes import resources
from notes.display import Shown
from notes.models import Note, Status
from notes.recall import lines
from notes.recall.parts import with_their_parts
from notes.recall.runs import record_entries

MOST_RULES = 30

NOT_GREETED = (
    "Warning: whoami has not been called in this conversation, so you may be missing the team's"
    " pinned rules. Call it now."
)
STATUS_MEANINGS = {
    Status.CHECKING: "It enters runs once it has been checked against the pinned notes.",
    Status.CONFLICTED: "It contradicts a pinned note, and enters no run until a person decides.",
}


def listing(visit: Visit, note_ids: Sequence[int]) -> str:
    """One line a note, in this order, with all its parts. They have then entered the run."""
    visible = Note.objects.visible_to(visit.actor)
    note_ids = with_their_parts(visible, note_ids)
    notes = visible.filter(pk__in=note_ids)
    by_id = {line.note_id: line.full for line in lines.load(notes, visit.actor.scopes)}
    if visit.run:
        record_entries(visit.run, by_id)
    return "".join(by_id.get(note_id, "") for note_id in note_ids)


def standing(note: Note) -> str:
    project = f" in {note.scope.project}" if note.scope.project else ""
    reach = f" {lines.for_paths(note.paths)}" if note.paths else ""
    reach += f", until {note.expires_at:%Y-%m-%d %H:%M} UTC" if note.expires_at else ""
    return (
        f"Note #{note.pk}: {note.status}, {'pinned, ' * note.pinned}"
        f"{'confirmed' if note.confirmed else 'provisional'}, {note.scope.kind}{project},"
        f" topic {lines.plain(note.topic.name)}, version {note.version}{reach}."
        f" {STATUS_MEANINGS.get(Status(note.status), '')}"
    ).rstrip()


def details(shown: Shown) -> str:
    parts = []
    if source := shown.source:
        quote = f', quoting "{lines.plain(source.quote)}"' if source.quote else ""
        who = "an agent of " * (source.writer == source.By.AGENT) + str(source.member)
        parts.append(f"Written by {who} on {source.at:%Y-%m-%d}{quote}.")
    if shown.links:
        parts.append(
            "Links: " + ", ".join(f"#{link.note_id} ({link.kind})" for link in shown.links)
        )
    if shown.resources:
        parts.append("Resources: " + lines.plain(", ".join(shown.resources)))
    return "\n".join(parts)


def rules(visit: Visit, keys: Iterable[str], *, besides: int = 0) -> str:
    """The rules that come with touching these resources. They end a result."""
    sections, given = [], {besides}
    for key in keys:
        notes = resources.rules_for(visit.actor, key, project=visit.project).exclude(pk__in=given)
        if note_ids := list(notes.values_list("pk", flat=True)):
            given.update(note_ids)
            section = f"Rules for {lines.plain(key)}:\n{listing(visit, note_ids[:MOST_RULES])}"
            if len(note_ids) > MOST_RULES:
                section += f"{len(note_ids) - MOST_RULES} more were left out; search for them."
            sections.append(section.rstrip())
    return "\n\n".join(sections)


def closest_pins(pins: Sequence[dict[str, Any]]) -> str:
    rows = "".join(f"\n- [#{pin['id']} pinned] {lines.plain(pin['text'])}" for pin in pins)
    return rows and (
        "The closest pinned notes. If yours contradicts one, forget yours, or send it again with"
        f" conflicts_with:{rows}"
    )


def refusal(error: Refusal) -> str:
    nearest = (
        f"\n- [#{note['id']}, version {note['version']}] {lines.plain(note['text'])}"
        for note in error.details.get("nearest", [])
    )
    return f"Refused ({error.code}): {error.message}{''.join(nearest)}"
