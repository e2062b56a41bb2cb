"""Hands previewed items to the gate, one transaction each."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from memoryportal.core import limits
from memoryportal.core.errors import Refusal
from memoryportal.core.text import digest
from memoryportal.imports.items import Item
from memoryportal.imports.known import Known, awaits_pin, awaits_place, writer_of
from memoryportal.imports.validators import vetted
from memoryportal.vault.arrivals import open_project_and_topic
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import ScopeKind
from notes import actions, ceiling, file_actions, gate
from notes.drafts import Draft, Origin
from notes.links import set_links
from notes.models import Link, Source
from notes.permissions import referenced_note

LARGEST_BATCH = limits.IMPORT_BATCH


class Outcome(StrEnum):
    CREATED = "created"
    PINNED = "pinned"
    KNOWN = "known"
    REFUSED = "refused"


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    note_id: int | None = None
    message: str = ""


def store(actor: Actor, items: Sequence[Item]) -> list[Receipt]:
    """A receipt for each item. One that is refused does not stop the others."""
    actor.require_member_rights()
    receipts, storable = {}, {}
    for number, item in enumerate(items):
        try:
            storable[number] = vetted(actor, item)
        except Refusal as refusal:
            receipts[number] = Receipt(Outcome.REFUSED, message=refusal.message)
    known = Known(actor, storable.values(), whole_files=False)
    for number, item in storable.items():
        try:
            with ceiling.all_or_nothing(actor.workspace):
                receipts[number] = _store(actor, item, known)
        except Refusal as refusal:
            receipts[number] = Receipt(Outcome.REFUSED, message=refusal.message)
    return [receipts[number] for number in range(len(items))]


def link(actor: Actor, note_id: int, targets: Sequence[int]) -> Receipt:
    """Links come last, since two notes can point at each other."""
    try:
        note = referenced_note(actor, note_id, field="links")
        present = note.links_out.filter(kind=Link.Kind.RELATED).values_list("target", flat=True)
        if not (missing := set(targets) - {note.pk, *present}):
            return Receipt(Outcome.KNOWN, note.pk)
        set_links(actor if note.pinned else actor.as_agent(), note.pk, add=sorted(missing))
    except Refusal as refusal:
        return Receipt(Outcome.REFUSED, message=refusal.message)
    return Receipt(Outcome.CREATED, note.pk)


def draft_of(item: Item) -> Draft:
    where = item.section, *item.paths, item.placement.joint and (item.file, item.placement.position)
    return Draft(
        is_just_written=False,
        text=item.text,
        scope=item.scope,
        project=item.project,
        kind=item.kind,
        rationale=item.rationale,
        topic=item.topic,
        resources=item.resources,
        paths=item.paths,
        expires_at=item.expires_at,
        placement=item.placement,
        origin=Origin(Source.Channel.FILE, item.file, str(item.line)),
        # Two imports at the same moment must not add a second source either.
        idempotency_key=digest("import", item.scope, item.project, item.text, *where),
    )


def _store(actor: Actor, item: Item, known: Known) -> Receipt:
    if match := known.match_for(item):
        note = match.note
        if awaits_place(actor, match, item):
            note = file_actions.restate(
                writer_of(actor, item),
                note,
                draft_of(item),
                rewords=False,
                in_old_form=match.in_old_form,
                absorbed=match.absorbed,
            )
        if not awaits_pin(note, item):
            return Receipt(Outcome.KNOWN, note.pk)
        return Receipt(Outcome.PINNED, actions.pin_note(actor, note.pk).pk)
    if item.scope != ScopeKind.PERSONAL:
        open_project_and_topic(actor, project=item.project, topic=item.topic)
    decision = gate.submit(writer_of(actor, item), draft_of(item), suggest=False)
    if decision.outcome != gate.Outcome.CREATED:
        return Receipt(Outcome.KNOWN, decision.note.pk)
    if item.confirmed and not decision.note.confirmed:
        actions.confirm_note(actor, decision.note.pk)
    return Receipt(Outcome.CREATED, decision.note.pk, " ".join(decision.notices))
