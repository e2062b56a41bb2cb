"""One note as a Markdown file: flat YAML properties, then its text exactly as it is."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from memoryportal.vault import front_matter
from notes.models import Kind

# The broader `type` that other vault tools know.
TYPES = {Kind.FACT: "knowledge", Kind.REFERENCE: "knowledge", Kind.DECISION: "decision"}
_PROPERTIES = frozenset(
    {"id", "workspace", "type", "kind", "topic", "scope", "project", "status", "pinned"}
    | {"confirmed", "created", "rationale", "related", "resources", "superseded_by"}
)


@dataclass(frozen=True, kw_only=True)
class NoteFile:
    """What a file says, unchecked: the gate does that. Blank or None means that it does not say."""

    text: str
    # The id means something only in the workspace that this mark stands for.
    id: int | None = None
    workspace: str = ""
    kind: str = ""
    topic: str = ""
    scope: str = ""
    project: str = ""
    status: str = ""
    pinned: bool | None = None
    confirmed: bool | None = None
    created: str = ""
    rationale: str = ""
    # Other notes, by the names of their files: no folder, no `.md`.
    related: tuple[str, ...] = ()
    superseded_by: str = ""
    resources: tuple[str, ...] = ()
    # The YAML of properties that are not ours, such as Obsidian's tags.
    extra: str = ""

    @property
    def is_exported(self) -> bool:
        """Whether a sync wrote this file, whatever was edited since."""
        return self.id is not None and bool(self.workspace)


def render(note: NoteFile) -> str:
    properties: front_matter.Properties = {
        "id": note.id,
        "workspace": note.workspace,
        "type": note.kind and TYPES.get(Kind(note.kind), "memory"),
        "kind": note.kind,
        "topic": note.topic,
        "scope": note.scope,
        "project": note.project,
        "status": note.status,
        "pinned": note.pinned,
        "confirmed": note.confirmed,
        "created": front_matter.Date(note.created),
        "rationale": note.rationale,
        "related": [f"[[{name}]]" for name in note.related],
        "superseded_by": note.superseded_by and f"[[{note.superseded_by}]]",
        "resources": list(note.resources),
    }
    return front_matter.render(properties, note.text, extra=note.extra)


def parse(content: str) -> NoteFile:
    """Takes a BOM, CRLF and missing front matter. Raises `Invalid`, with the cause, otherwise."""
    page = front_matter.parse(content)
    note_id, stated_type = page.text("id"), page.text("type").lower()
    return NoteFile(
        text=page.body,
        id=int(note_id) if re.fullmatch("[0-9]{1,15}", note_id) else None,
        workspace=page.text("workspace"),
        kind=page.text("kind") or (stated_type if stated_type in Kind.values else ""),
        topic=page.text("topic"),
        scope=page.text("scope").lower(),
        project=page.text("project"),
        status=page.text("status").lower(),
        pinned=page.flag("pinned"),
        confirmed=page.flag("confirmed"),
        created=page.text("created"),
        rationale=page.text("rationale"),
        related=tuple(filter(None, map(_linked_name, page.texts("related")))),
        superseded_by=_linked_name(page.text("superseded_by")),
        resources=tuple(page.texts("resources")),
        extra=page.source_without(_PROPERTIES),
    )


def _linked_name(link: str) -> str:
    target = re.split(r"[|#]", link.strip("![] "))[0]
    return PurePosixPath(target.strip()).name.removesuffix(".md")
