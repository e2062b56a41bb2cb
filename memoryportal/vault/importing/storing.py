"""Hands previewed items to the gate, one transaction each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, Refusal
from memoryportal.core.text import digest
from memoryportal.vault.importing.items import Item
from memoryportal.vault.importing.known import Known, awaits_pin
from memoryportal.vault.importing.vetting import vetted
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locking import changing
from memoryportal.workspaces.models import Token
from notes import actions, gate, lifecycle
from notes.access import referenced_note, require_writer
from notes.drafts import MOST_LINKS, Draft, Origin
from notes.models import Link, Source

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
        if len(missing) + len(present) > MOST_LINKS:
            message = _("A note takes at most %(limit)d links and as many resources.")
            raise Invalid(message % {"limit": MOST_LINKS})
        with changing(actor.workspace):
            note = referenced_note(actor, note_id, field="links")
            require_writer(actor if note.pinned else _as_agent(actor), note)
            links = [referenced_note(actor, pk, field="links").pk for pk in sorted(missing)]
            lifecycle.attach(note, links=links, resources=[])
    except Refusal as refusal:
        return Receipt(Outcome.REFUSED, message=refusal.message)
    return Receipt(Outcome.CREATED, note.pk)


def _store(actor: Actor, item: Item, known: Known) -> Receipt:
    if note := known.note_for(item):
        if not awaits_pin(note, item):
            return Receipt(Outcome.KNOWN, note.pk)
        return Receipt(Outcome.PINNED, actions.pin_note(actor, note.pk).pk)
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
    decision = gate.submit(actor if item.pinned else _as_agent(actor), draft)
    outcome = Outcome.CREATED if decision.outcome == gate.Outcome.CREATED else Outcome.KNOWN
    return Receipt(outcome, decision.note.pk, " ".join(decision.notices))


def _as_agent(actor: Actor) -> Actor:
    """What a person writes is pinned, and importing a file is not vouching for each line."""
    return replace(actor, rights=Token.Kind.AGENT) if actor.is_person else actor
