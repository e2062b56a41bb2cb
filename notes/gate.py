"""The one gate that every new note passes, from every entrance."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, MemoryFull
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Scope
from notes import ceiling, drafts, lifecycle, search
from notes.access import referenced_note, require_writer
from notes.drafts import CleanDraft, Draft
from notes.models import Event, FiledBy, Kind, Link, Note, Source, Status
from topics.models import Topic


class Outcome(StrEnum):
    CREATED = "created"
    MERGED = "merged"
    SUPERSEDED = "superseded"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    note: Note
    # Where the gate did something other than what was asked, in words for the writer.
    notices: list[str] = field(default_factory=list)
    # Set when the note is new and linked to nothing, so that showing it takes no query.
    only_source: Source | None = None


def submit(actor: Actor, draft: Draft) -> Decision:
    clean = drafts.clean(actor, draft)
    try:
        with ceiling.admitting(actor.workspace):
            return _decide(actor, draft, clean)
    except MemoryFull as refusal:
        refusal.details["nearest"] = search.nearest_editable(actor, clean.text)
        raise


def choose_topic(actor: Actor, scope: Scope, name: str) -> tuple[Topic, FiledBy]:
    """The topic that a writer named, opened if it is new and may be."""
    topic = Topic.objects.named(actor.workspace, name)
    if topic is None:
        if scope.is_personal:
            raise Invalid(_("There is no such topic, and a personal note cannot open one."))
        topic = Topic.objects.open(actor.workspace, name, agent_made=not actor.is_person)
    if actor.is_person:
        return topic, FiledBy.PERSON
    return topic, FiledBy.NOBODY if topic.is_inbox else FiledBy.AGENT


def _decide(actor: Actor, draft: Draft, clean: CleanDraft) -> Decision:
    if first_try := _first_try(clean.source):
        return Decision(Outcome.IGNORED, first_try.note)
    links = [referenced_note(actor, note_id, field="links").pk for note_id in draft.links]
    disputed = _disputed(actor, draft.conflicts_with, clean.scope)
    twin = _twin(clean, by_person=actor.is_person)
    old = _replaceable(actor, draft.supersedes, clean.scope, twin)

    if twin and twin.is_retired:
        notice = _("A person put this note away. Only a person can bring it back.")
        return Decision(Outcome.IGNORED, twin, [notice])
    decision = _repeat(actor, twin, clean, old) if twin else _create(actor, clean, old, disputed)
    note = decision.note
    if not twin or actor.is_person or not note.pinned:
        lifecycle.attach(note, links=links, resources=clean.resources)
    if disputed and not disputed.pinned and disputed != note:
        Link.objects.get_or_create(origin=note, target=disputed, kind=Link.Kind.DOUBTS)
    if not (twin or links or disputed or clean.resources):
        return replace(decision, only_source=clean.source)
    return decision


def _create(actor: Actor, clean: CleanDraft, old: Note | None, disputed: Note | None) -> Decision:
    if not (old and _hands_over_its_place(old)):
        ceiling.require_room(actor.workspace, clean.scope)
    note = Note(
        workspace=actor.workspace,
        scope=clean.scope,
        rationale=clean.rationale,
        kind=clean.kind or Kind.FACT,
        kind_stated=clean.kind is not None,
        by_agent=not actor.is_person,
        pinned=clean.pinned,
        dictated=clean.pinned and not actor.is_person,
        confirmed=clean.pinned,
        replaces=old,
    )
    note.set_text(clean.text)
    notices = clean.notices + _file(actor, note, clean.topic, old)
    note.status = lifecycle.entry_status(note)
    pin = disputed if disputed and disputed.pinned and disputed != old else None
    lifecycle.save(note, Event.CREATED, actor=actor, conflicts_with=pin)
    clean.source.note = note
    clean.source.save()
    if old and old.pinned:  # only a person gets here; `save` replaces unpinned notes alone
        lifecycle.supersede(old, note, actor=actor)
    return Decision(Outcome.SUPERSEDED if old else Outcome.CREATED, note, notices)


def _repeat(actor: Actor, note: Note, clean: CleanDraft, old: Note | None) -> Decision:
    source = clean.source
    pins_it = clean.pinned and not (note.pinned_by_hand if actor.is_person else note.pinned)
    same_run = source.run and note.sources.filter(run=source.run).exists()
    if same_run and not pins_it and not old:
        return Decision(Outcome.IGNORED, note)

    lifecycle.add_source(note, source, actor=actor)
    if pins_it and actor.is_person:
        ceiling.require_room_for(note)
        lifecycle.pin_by_hand(note, Event.PINNED, actor=actor)
    elif pins_it:
        if note.status == Status.STALE:
            ceiling.require_room_for(note)
            note.status = lifecycle.entry_status(note)
        note.pinned = note.dictated = note.confirmed = True
        lifecycle.save(note, Event.PINNED, actor=actor)

    if old and note.status == Status.ACTIVE:
        lifecycle.supersede(old, note, actor=actor)
    elif old:
        note.replaces = old
        note.save(update_fields=["replaces"])
    return Decision(Outcome.MERGED, note, clean.notices)


def _file(actor: Actor, note: Note, name: str, old: Note | None) -> list[str]:
    """A topic that cannot be had costs no note: it goes to the Inbox, with a notice."""
    notices = []
    if name:
        try:
            note.topic, note.filed_by = choose_topic(actor, note.scope, name)
        except Invalid as refusal:
            notices = [refusal.message + " " + _("The note is in the Inbox.")]
        else:
            return []
    elif old:
        note.topic, note.filed_by = old.topic, old.filed_by
        return []
    note.topic = Topic.objects.inbox(actor.workspace)
    return notices


def _first_try(source: Source) -> Source | None:
    if not source.retry_key:
        return None
    earlier = Source.objects.filter(retry_key=source.retry_key).first()
    if earlier and earlier.request_digest != source.request_digest:
        raise Invalid(_("This Idempotency-Key came with another note before. Use a new key."))
    return earlier


def _twin(clean: CleanDraft, *, by_person: bool) -> Note | None:
    """The note that stands for this very text: one in use, or else one that a person dismissed."""
    same_text = Note.objects.filter(scope=clean.scope, fingerprint=Note.fingerprint_of(clean.text))
    twins = sorted(same_text, key=lambda twin: (twin.is_retired, -twin.pk))
    for twin in twins:
        if not twin.is_retired:
            return twin
        if by_person:
            continue
        note = twin.superseded_by if twin.merged and twin.superseded_by else twin
        if note.dismissed or not note.is_retired:
            return note
    return None


def _replaceable(actor: Actor, note_id: int | None, scope: Scope, twin: Note | None) -> Note | None:
    if note_id is None:
        return None
    old = referenced_note(actor, note_id, field="supersedes")
    if twin and twin.pk in (old.pk, old.superseded_by_id):
        return None
    require_writer(actor, old)
    if old.scope_id != scope.pk:
        raise Invalid(_("A note can supersede only one of the same scope and project."))
    if old.is_retired:
        raise Invalid(_("That note is already archived or superseded. Leave supersedes out."))
    return old


def _hands_over_its_place(old: Note) -> bool:
    """One replacement at a time may use the old note's place under the ceiling."""
    return old.status in Note.COUNTED and not old.replacements.exists()


def _disputed(actor: Actor, note_id: int | None, scope: Scope) -> Note | None:
    if note_id is None:
        return None
    note = referenced_note(actor, note_id, field="conflicts_with")
    if note.status != Status.ACTIVE or not scope.answers_to(note.scope):
        raise Invalid(
            _("conflicts_with must name an active note that applies where the new one would.")
        )
    return note
