"""One note as a Markdown file: flat YAML properties, then its text exactly as it is."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath

from django.utils.translation import gettext_lazy as _

from memoryportal.core.errors import Invalid
from memoryportal.vault import front_matter
from notes.models import Kind
from notes.placements import Placement

CONFLICT_MARKERS = _("It holds Git's conflict markers. Resolve the conflict first.")
CONFLICTED_COPY = _(
    "It is a sync tool's conflicted copy. Take what is right into the original, and delete it."
)
# The broader `type` that other vault tools know.
TYPES = {Kind.FACT: "knowledge", Kind.REFERENCE: "knowledge", Kind.DECISION: "decision"}
_PROPERTIES = frozenset(
    {"id", "workspace", "type", "kind", "topic", "scope", "project", "status", "pinned"}
    | {"confirmed", "created", "rationale", "related", "resources", "superseded_by"}
    | {"paths", "expires_at", "section", "source_file", "source_order", "source_joint"}
    | {"source_instructs"}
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
    paths: tuple[str, ...] = ()
    expires_at: str = ""
    placement: Placement = field(default_factory=Placement)
    # The YAML of properties that are not ours, such as Obsidian's tags.
    extra: str = ""

    @property
    def is_exported(self) -> bool:
        """Whether a sync wrote this file, whatever was edited since."""
        return self.id is not None and bool(self.workspace)


def render(note: NoteFile) -> str:
    place = note.placement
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
        "paths": list(note.paths),
        "expires_at": front_matter.Date(note.expires_at),
        "section": place.section,
        "source_file": place.file,
        "source_order": place.position if place.file else None,
        "source_joint": place.joint,
        "source_instructs": place.instructs or None,
    }
    extra = note.extra
    # A vault may have had a property of its own under a name that has become ours.
    if extra and (ours := [name for name in properties if properties[name] not in (None, "", [])]):
        with suppress(Invalid):
            extra = front_matter.parse(f"---\n{extra}---").source_without(ours)
    return front_matter.render(properties, note.text, extra=extra)


def parse(content: str) -> NoteFile:
    """Takes a BOM, CRLF and missing front matter. Raises `Invalid`, with the cause, otherwise."""
    page = front_matter.parse(content)
    note_id, stated_type = page.text("id"), page.text("type").lower()
    order = page.text("source_order")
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
        paths=tuple(page.texts("paths")),
        expires_at=page.text("expires_at"),
        placement=Placement(
            file=page.text("source_file"),
            position=int(order) if re.fullmatch("[0-9]{1,9}", order) else 0,
            section=page.text("section"),
            joint=page.text("source_joint"),
            instructs=bool(page.flag("source_instructs")),
        ),
        extra=page.source_without(_PROPERTIES),
    )


def written(moment: datetime | None) -> str:
    """In UTC, and without a zone, which is the form that Obsidian shows as a time."""
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat() if moment else ""


def _linked_name(link: str) -> str:
    target = re.split(r"[|#]", link.strip("![] "))[0]
    return PurePosixPath(target.strip()).name.removesuffix(".md")
