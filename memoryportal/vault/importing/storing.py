"""Hands previewed items to the gate, one transaction each."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from memoryportal.core.errors import Refusal
from memoryportal.core.text import digest
from memoryportal.vault.importing.items import Item
from memoryportal.vault.importing.known import Known, awaits_pin
from memoryportal.vault.importing.vetting import opens_project, vetted
from memoryportal.vault.linking import set_links
from memoryportal.workspaces import administration
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import ScopeKind
from notes import actions, gate
from notes.access import referenced_note
from notes.drafts import Draft, Origin
from notes.models import Link, Source
from topics.actions import add_topic
from topics.models import Topic

LARGEST_BATCH = 50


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
    known, receipts = Known(actor, items), []
    for item in items:
        try:
            receipts.append(_store(actor, vetted(actor, item), known))
        except Refusal as refusal:
            receipts.append(Receipt(Outcome.REFUSED, message=refusal.message))
    return receipts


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


def _store(actor: Actor, item: Item, known: Known) -> Receipt:
    if note := known.note_for(item):
        if not awaits_pin(note, item):
            return Receipt(Outcome.KNOWN, note.pk)
        return Receipt(Outcome.PINNED, actions.pin_note(actor, note.pk).pk)
    _open_project_and_topic(actor, item)
    draft = Draft(
        text=item.text,
        scope=item.scope,
        project=item.project,
        kind=item.kind,
        rationale=item.rationale,
        topic=item.topic,
        resources=item.resources,
        origin=Origin(Source.Channel.FILE, item.file, str(item.line)),
        # Two imports at the same moment must not add a second source either.
        idempotency_key=digest("import", item.scope, item.project, item.text),
    )
    # What a person writes is pinned, and importing a file is not vouching for each line.
    decision = gate.submit(actor if item.pinned else actor.as_agent(), draft)
    if decision.outcome != gate.Outcome.CREATED:
        return Receipt(Outcome.KNOWN, decision.note.pk)
    if item.confirmed and not decision.note.confirmed:
        actions.confirm_note(actor, decision.note.pk)
    return Receipt(Outcome.CREATED, decision.note.pk, " ".join(decision.notices))


def _open_project_and_topic(actor: Actor, item: Item) -> None:
    if item.project and opens_project(actor, item):
        administration.add_project(actor, item.project)
        actor.workspace.refresh_from_db(fields=["access_revision"])
    # Left to the gate, a team's own topic would be marked as an agent's.
    may_open = actor.is_admin and item.scope != ScopeKind.PERSONAL
    if item.topic and may_open and not Topic.objects.named(actor.workspace, item.topic):
        add_topic(actor, item.topic)
