"""Sharing a personal note.

The shared note is a new one that passes the gate, so the personal one's history, quotes and links
stay private.
"""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, NotFound
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locking import changing
from memoryportal.workspaces.models import Notification
from memoryportal.workspaces.notifications import managers_of, notify, settle
from notes import gate, lifecycle
from notes.access import get_note
from notes.drafts import Draft
from notes.models import Event, Note, Proposal, Source
from notes.placements import Placement


def share_note(actor: Actor, note_id: int, *, project: str | None = None) -> Note | None:
    """Return the shared note, or None if an admin has to accept it first."""
    with changing(actor.workspace):
        note = get_note(actor, note_id)
        actor.require_manager(note.scope_id)
        if not note.scope.is_personal or note.is_retired:
            raise Invalid(_("Only a personal note that is in use can be shared."))
        in_project = actor.project(project)
        scope = actor.scope_for("project" if in_project else "workspace", in_project)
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
        if not actor.manages(scope.pk):
            if is_new:
                notify(managers_of(scope), Notification.Kind.PROPOSAL)
            return None
    try:
        return accept(actor, proposal.pk)
    finally:
        # An admin's note that the gate refused must not lie before the other admins.
        with changing(actor.workspace):
            Proposal.objects.filter(pk=proposal.pk).delete()


def withdraw(actor: Actor, note_id: int) -> None:
    with changing(actor.workspace):
        note = get_note(actor, note_id)
        actor.require_manager(note.scope_id)
        Proposal.objects.filter(note=note).delete()
        _settle_notifications(actor)


def proposals(actor: Actor) -> QuerySet[Proposal]:
    """Those that this actor could accept."""
    managed = [scope_id for scope_id in actor.scopes if actor.manages(scope_id)]
    waiting = Proposal.objects.filter(scope__in=managed, note__scope__owner__removed_at=None)
    return waiting.select_related("scope__project", "note__scope__owner__user").order_by("pk")


def accept(actor: Actor, proposal_id: int) -> Note:
    proposal = _proposal(actor, proposal_id)
    scope, topic = proposal.scope, proposal.note.topic
    draft = Draft(
        text=proposal.text,
        kind=proposal.kind,
        rationale=proposal.rationale,
        resources=proposal.resources,
        placement=Placement(section=proposal.section),
        paths=proposal.paths,
        expires_at=proposal.expires_at,
        topic="" if topic.is_inbox else topic.name,
        scope=scope.kind,
        project=scope.project.slug if scope.project else None,
    )
    # Two steps: after a failure between them, accepting again merges and then finishes.
    shared = gate.submit(actor, draft).note
    with changing(actor.workspace):
        if not Proposal.objects.filter(pk=proposal.pk).delete()[0]:
            return shared
        personal = Note.objects.in_detail().get(pk=proposal.note_id)
        if personal.text == proposal.text and not personal.is_retired:
            lifecycle.supersede(personal, shared, actor=actor, event=Event.SHARED)
        if personal.scope.owner_id != actor.member.pk:
            shared.sources.create(writer=Source.By.PERSON, member_id=personal.scope.owner_id)
            notify(managers_of(personal.scope), Notification.Kind.ACCEPTED, shared.pk)
        _settle_notifications(actor)
    return shared


def decline(actor: Actor, proposal_id: int) -> None:
    with changing(actor.workspace):
        proposal = _proposal(actor, proposal_id)
        proposal.delete()
        notify(managers_of(proposal.note.scope), Notification.Kind.DECLINED, proposal.note_id)
        _settle_notifications(actor)


def _proposal(actor: Actor, proposal_id: int) -> Proposal:
    actor.require_admin()
    if proposal := proposals(actor).filter(pk=proposal_id).first():
        return proposal
    raise NotFound(_("This proposal has been decided or withdrawn."))


def _settle_notifications(actor: Actor) -> None:
    if not Proposal.objects.filter(scope__workspace=actor.workspace).exists():
        settle(member__workspace=actor.workspace, kind=Notification.Kind.PROPOSAL)
