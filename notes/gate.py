"""The one gate that every new note passes, from every entrance."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, MemoryFull
from memoryportal.workspaces import changes
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing, locked
from memoryportal.workspaces.models import Change, Notification, Scope
from memoryportal.workspaces.notifications import notify
from notes import ceiling, drafts, duplicates, holds, lifecycle
from notes.drafts import CleanDraft, Draft
from notes.models import Event, FiledBy, Kind, Link, Note, Source, Status
from notes.permissions import referenced_note, require_writer
from notes.placements import wording_of
from notes.recall import search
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


def submit(actor: Actor, draft: Draft, *, suggest: bool = True) -> Decision:
    """A caller that holds the lock must not `suggest` the nearest notes, which takes the model."""
    clean = drafts.clean(actor, draft)
    try:
        with ceiling.admitting(actor.workspace):
            return _decide(actor, draft, clean)
    except MemoryFull as refusal:
        refusal.details["nearest"] = search.nearest_editable(actor, clean.text) if suggest else []
        raise


def submit_found(actor: Actor, draft: Draft) -> Decision:
    """For background learning, which cannot try again: at the ceiling the note is archived."""
    clean = drafts.clean(actor, draft)
    with locked(actor.workspace):
        try:
            with ceiling.admitting(actor.workspace):
                return _decide(actor, draft, clean)
        except MemoryFull:
            with changing(actor.workspace):
                return _shelve(actor, clean)


def choose_topic(actor: Actor, scope: Scope, name: str) -> tuple[Topic, FiledBy]:
    """The topic that a writer named, opened if it is new and may be."""
    topic = Topic.objects.named(actor.workspace, name)
    if topic is None:
        # Every member sees a topic's name.
        if scope.is_personal:
            raise Invalid(_("There is no such topic, and a personal note cannot open one."))
        if scope.is_restricted:
            raise Invalid(_("There is no such topic, and a restricted note cannot open one."))
        topic = Topic.objects.open(actor.workspace, name, agent_made=not actor.is_person)
        changes.record(actor.workspace, topic, Change.Kind.ADDED, by=actor)
    if actor.is_person:
        return topic, FiledBy.PERSON
    return topic, FiledBy.NOBODY if topic.is_inbox else FiledBy.AGENT


def _decide(actor: Actor, draft: Draft, clean: CleanDraft) -> Decision:
    if (first_try := _first_try(clean.source)) and first_try.note.scope_id in actor.scopes:
        return Decision(Outcome.IGNORED, first_try.note)
    links = [referenced_note(actor, note_id, field="links").pk for note_id in draft.links]
    disputed = _disputed(actor, draft.conflicts_with, clean.scope)
    same_text = duplicates.of(clean.scope, clean.text, clean.paths, clean.placement, clean.follows)
    for ended in (note for note in same_text if note.has_ended and not note.is_retired):
        lifecycle.expire(ended)
    twin = _twin(same_text, by_person=actor.is_person)
    old = _replaceable(actor, draft.supersedes, clean.scope, twin)

    if twin and twin.is_retired:
        notice = _("A person put this note away. Only a person can bring it back.")
        return Decision(Outcome.IGNORED, twin, [notice])
    if twin:
        decision = _repeat(actor, twin, clean, old)
    else:
        # Archiving a held note and posting it anew must be no way into runs.
        suspect = any(map(holds.was_ever_held, same_text))
        decision = _create(actor, clean, old, suspect=suspect or bool(disputed and disputed.pinned))

    note = decision.note
    if not twin:
        lifecycle.attach(note, links=links, resources=clean.resources)
    elif actor.is_person or not note.pinned:
        if not lifecycle.attach_what_fits(note, links=links, resources=clean.resources):
            decision.notices.append(drafts.too_many_links().message)
    elif links or clean.resources:
        decision.notices.append(
            _("The note is pinned, so its links and resources stay as they are.")
        )
    if disputed and disputed not in (note, old) and note.status in Note.LIVE:
        if disputed.pinned:
            lifecycle.dispute(note, disputed, actor=actor)
        else:
            Link.objects.get_or_create(origin=note, target=disputed, kind=Link.Kind.DOUBTS)
    if not (twin or links or disputed or clean.resources):
        return replace(decision, only_source=clean.source)
    return decision


def _create(actor: Actor, clean: CleanDraft, old: Note | None, *, suspect: bool) -> Decision:
    # Replacing a replacement that still waits takes over its task.
    replaces = (old.replaces or old) if old else None
    if not (replaces and _hands_over_its_place(replaces, besides=old)):
        ceiling.require_room(actor.workspace, clean.scope, follows=bool(clean.follows), new=True)
    else:
        ceiling.require_shelf(actor.workspace)
    note = _blank_note(actor, clean)
    note.replaces = replaces
    notices = clean.notices + _file(actor, note, clean.topic, old)
    note.status = holds.entry_status(note, suspect=suspect)
    lifecycle.save(note, Event.CREATED, actor=actor)
    clean.source.note = note
    clean.source.save()
    # Only a person gets here with a pin, which `save` would never replace by itself.
    if old and (old.pinned or old != replaces):
        lifecycle.supersede(old, note, actor=actor)
    return Decision(Outcome.SUPERSEDED if old else Outcome.CREATED, note, notices)


def _shelve(actor: Actor, clean: CleanDraft) -> Decision:
    if same_text := duplicates.of(clean.scope, clean.text, clean.paths, clean.placement):
        return Decision(Outcome.IGNORED, same_text[0])
    ceiling.require_shelf(actor.workspace)
    note = _blank_note(actor, clean)
    note.status, note.topic = Status.ARCHIVED, Topic.objects.inbox(actor.workspace)
    lifecycle.save(note, Event.CREATED, actor=actor)
    lifecycle.record(note, Event.ARCHIVED, actor=None)
    clean.source.note = note
    clean.source.save()
    notify([actor.member], Notification.Kind.NO_ROOM, note.pk)
    return Decision(Outcome.CREATED, note)


def _blank_note(actor: Actor, clean: CleanDraft) -> Note:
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
        paths=clean.paths,
        expires_at=clean.expires_at,
        follows=clean.follows,
        taught_at=timezone.now() if _is_taught(clean.source) else None,
    )
    note.set_text(clean.text)
    clean.placement.apply_to(note)
    if note.file:
        note.filed_wording, note.filed_paths = wording_of(note.text, note.rationale), note.paths
    return note


def _is_taught(source: Source) -> bool:
    return source.dictated or source.channel in Source.SPOKEN


def _repeat(actor: Actor, note: Note, clean: CleanDraft, old: Note | None) -> Decision:
    source, notices = clean.source, clean.notices
    pins_it = clean.pinned and not (note.pinned_by_hand if actor.is_person else note.pinned)
    same_run = source.run and note.sources.filter(run=source.run).exists()
    moves_end = clean.expires_at not in (None, note.expires_at)
    if same_run and not (pins_it or old or moves_end):
        return Decision(Outcome.IGNORED, note)

    lifecycle.add_source(note, source, actor=actor)
    if _is_taught(source):
        note.taught_at = timezone.now()
        note.save(update_fields=["taught_at"])
    if moves_end and (actor.is_person or not note.pinned):
        note.version += 1
        lifecycle.set_end(note, clean.expires_at, actor=actor)
    elif moves_end:
        notices = [*notices, _("The note is pinned, so its end stays as it is.")]
    if clean.paths != note.paths:
        notices = [*notices, _("The note applies to more files than these, and stays so.")]
    if pins_it:
        if clean.topic:
            notices = notices + _file(actor, note, clean.topic, old=note)
        _make_it_their_word(actor, note, clean)
    if old and note.status == Status.ACTIVE:
        lifecycle.supersede(old, note, actor=actor)
    elif old:
        note.replaces = old
        note.save(update_fields=["replaces"])
    return Decision(Outcome.MERGED, note, notices)


def _make_it_their_word(actor: Actor, note: Note, clean: CleanDraft) -> None:
    """The person vouches for what they said, and not for what an agent had put beside it."""
    earlier = {}
    if note.rationale != clean.rationale:
        earlier["earlier_rationale"], note.rationale = note.rationale, clean.rationale
    if clean.kind:
        earlier["earlier_kind"], note.kind, note.kind_stated = note.kind, clean.kind, True
    note.written_at = timezone.now()
    note.version += (
        "earlier_rationale" in earlier or earlier.get("earlier_kind", note.kind) != note.kind
    )
    if actor.is_person:
        ceiling.require_room_for(note)
        lifecycle.pin_by_hand(note, Event.PINNED, actor=actor, **earlier)
        return
    if note.status == Status.STALE:
        ceiling.require_room_for(note)
        note.status = holds.entry_status(note)
    note.pinned = note.dictated = note.confirmed = True
    lifecycle.save(note, Event.PINNED, actor=actor, **earlier)


def _file(actor: Actor, note: Note, name: str, old: Note | None) -> list[str]:
    """A topic that cannot be had costs no note: it stays in the old one or the Inbox."""
    refused = ""
    if name:
        try:
            earlier = note.topic if note.pk else None
            note.topic, note.filed_by = choose_topic(actor, note.scope, name)
        except Invalid as refusal:
            refused = refusal.message
        else:
            if earlier and earlier != note.topic:
                lifecycle.save(note, Event.MOVED, actor=actor, earlier_topic=earlier.name)
            return []
    if old:
        note.topic, note.filed_by = old.topic, old.filed_by
    else:
        note.topic = Topic.objects.inbox(actor.workspace)
    return [refused, _("The note is in %(topic)s.") % {"topic": note.topic}] if refused else []


def _first_try(source: Source) -> Source | None:
    if not source.retry_key:
        return None
    earlier = Source.objects.filter(retry_key=source.retry_key).first()
    if earlier and earlier.request_digest != source.request_digest:
        raise Invalid(_("This Idempotency-Key came with another note before. Use a new key."))
    return earlier


def _twin(same_text: list[Note], *, by_person: bool) -> Note | None:
    """The note that stands for this very text: one in use, or else one that a person dismissed."""
    for twin in sorted(same_text, key=lambda twin: (twin.is_retired, -twin.pk)):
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


def _hands_over_its_place(old: Note, *, besides: Note | None) -> bool:
    """One replacement at a time may use the old note's place under the ceiling."""
    return old.status in Note.COUNTED and set(old.replacements.all()) <= {besides}


def _disputed(actor: Actor, note_id: int | None, scope: Scope) -> Note | None:
    if note_id is None:
        return None
    note = referenced_note(actor, note_id, field="conflicts_with")
    if note.status != Status.ACTIVE or not scope.answers_to(note.scope):
        raise Invalid(
            _("conflicts_with must name an active note that applies where the new one would.")
        )
    return note
