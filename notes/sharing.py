"""Who sees a note: sharing a personal one, and moving a shared one to another scope.

A note that is shared is a new one that passes the gate, so the personal one's history, quotes and
links stay private.
"""

from typing import Any

from django.db.models import F, Q, QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, NotFound
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Member, Notification, Scope, Workspace
from memoryportal.workspaces.notifications import forget_hidden, managers_of, notify, settle
from notes import ceiling, duplicates, gate, history, holds, lifecycle
from notes.drafts import Draft
from notes.models import Event, Link, Note, Proposal, Source
from notes.permissions import get_note, require_version
from notes.placements import Placement
from notes.signals import note_proposed, note_saved

# After these, what was proposed is no longer what its owner has.
ENDS_A_PROPOSAL = {
    *(Event.EDITED, Event.AMENDED, Event.PATHS_SET, Event.END_SET, Event.PLACED),
    *history.RETIRING,
}


def share_note(
    actor: Actor, note_id: int, *, project: str | None = None, version: int | None = None
) -> Note | None:
    """Return the shared note, or None if an admin has to accept it first."""
    with ceiling.admitting(actor.workspace):
        note = get_note(actor, note_id)
        actor.require_manager(note.scope_id)
        require_version(note, version)
        if not note.scope.is_personal or note.is_retired:
            raise Invalid(_("Only a personal note that is in use can be shared."))
        scope = _shared_scope(actor, project)
        # A new row each time, so that an admin never accepts words that they have not read.
        is_new = not Proposal.objects.filter(note=note).delete()[0]
        proposal = Proposal.objects.create(
            note=note,
            scope=scope,
            text=note.text,
            kind=note.kind,
            rationale=note.rationale,
            resources=list(note.resources.values_list("key", flat=True)),
            section=note.section,
            paths=note.paths,
            expires_at=note.expires_at,
        )
        if actor.manages(scope.pk):
            return _publish(actor, proposal)
        if is_new:
            notify(managers_of(scope), Notification.Kind.PROPOSAL, about=str(actor.member))
            note_proposed.send(Proposal, scope=scope)
    return None


def move_note(
    actor: Actor, note_id: int, *, project: str | None = None, version: int | None = None
) -> Note:
    """A shared note goes to a project or to the workspace, with its id and history."""
    with changing(actor.workspace):
        note, scope = get_note(actor, note_id), _shared_scope(actor, project)
        for scope_id in (note.scope_id, scope.pk):
            actor.require_manager(scope_id)
        require_version(note, version)
        if (earlier := note.scope) == scope:
            return note
        if earlier.is_personal or note.is_retired or note.follows:
            raise Invalid(_("Only a shared note that is in use and follows no file can be moved."))
        ceiling.require_open(scope)
        note.scope, note.replaces, note.version = scope, None, note.version + 1
        duplicates.require_new_text(note, note.text)
        # These ties hold within one scope only.
        note.replacements.update(replaces=None)
        note.supersedes.update(merged=False)
        Link.objects.filter(Q(origin=note) | Q(target=note), kind=Link.Kind.DOUBTS).delete()
        note.status = holds.status_after_edit(note) if not note.pinned else note.status
        forget_hidden(scope, [note.pk])
        lifecycle.save(note, Event.RESCOPED, actor=actor, earlier_scope=earlier)
    return note


def _shared_scope(actor: Actor, slug: str | None) -> Scope:
    project = actor.project(slug)
    return actor.scope_for("project" if project else "workspace", project)


def withdraw(actor: Actor, note_id: int) -> None:
    with changing(actor.workspace):
        note = get_note(actor, note_id)
        actor.require_manager(note.scope_id)
        if Proposal.objects.filter(note=note).delete()[0]:
            _settle_notifications(actor.workspace)
        elif (last := history.last_retirement(note)) and last.kind == Event.SHARED:
            raise Invalid(
                _("An admin has already accepted it, so it is shared. Ask them to archive it.")
            )


def proposals(actor: Actor) -> QuerySet[Proposal]:
    """Those that this actor could accept, and that still say what their notes do."""
    managed = [scope_id for scope_id in actor.scopes if actor.manages(scope_id)]
    waiting = Proposal.objects.filter(
        scope__in=managed,
        note__scope__owner__in=Member.objects.current(),
        text=F("note__text"),
        rationale=F("note__rationale"),
    ).exclude(note__status__in=Note.RETIRED)
    return waiting.select_related("scope__project", "note__scope__owner__user").order_by("pk")


def accept(actor: Actor, proposal_id: int) -> Note:
    with ceiling.admitting(actor.workspace):
        return _publish(actor, _proposal(actor, proposal_id))


def _publish(actor: Actor, proposal: Proposal) -> Note:
    scope, personal = proposal.scope, Note.objects.in_detail().get(pk=proposal.note_id)
    kept = set(personal.resources.values_list("key", flat=True))
    draft = Draft(
        text=proposal.text,
        kind=proposal.kind,
        rationale=proposal.rationale,
        resources=[key for key in proposal.resources if key in kept],
        placement=Placement(section=proposal.section),
        paths=proposal.paths,
        expires_at=proposal.expires_at,
        is_just_written=False,
        topic="" if personal.topic.is_inbox else personal.topic.name,
        scope=scope.kind,
        project=scope.project.slug if scope.project else None,
    )
    shared = gate.submit(actor, draft, suggest=False).note
    lifecycle.supersede(personal, shared, actor=actor, event=Event.SHARED)
    if personal.scope.owner_id != actor.member.pk:
        shared.sources.create(writer=Source.By.PERSON, member_id=personal.scope.owner_id)
        notify(managers_of(personal.scope), Notification.Kind.ACCEPTED, shared.pk)
    return shared


@receiver(note_saved)
def end_outdated_proposal(note: Note, event: Event, **kwargs: Any) -> None:
    if event not in ENDS_A_PROPOSAL or not note.scope.is_personal:
        return
    if Proposal.objects.filter(note=note).delete()[0]:
        _settle_notifications(note.workspace)
        if event != Event.SHARED:
            notify(managers_of(note.scope), Notification.Kind.PROPOSAL_ENDED, note.pk)


def decline(actor: Actor, proposal_id: int) -> None:
    with changing(actor.workspace):
        proposal = _proposal(actor, proposal_id)
        proposal.delete()
        notify(managers_of(proposal.note.scope), Notification.Kind.DECLINED, proposal.note_id)
        _settle_notifications(actor.workspace)


def _proposal(actor: Actor, proposal_id: int) -> Proposal:
    actor.require_admin()
    if proposal := proposals(actor).filter(pk=proposal_id).first():
        return proposal
    raise NotFound(_("This proposal has been decided or withdrawn."))


def _settle_notifications(workspace: Workspace) -> None:
    if not Proposal.objects.filter(scope__workspace=workspace).exists():
        settle(member__workspace=workspace, kind=Notification.Kind.PROPOSAL)
