"""Erases what is one person's. What they shared is the team's, and stays without their words."""

from uuid import uuid4

from django.db import models, transaction
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.projects.models import LogEntry
from memoryportal.workspaces import actions, changes
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Change, Member, Notification, Scope, User
from notes import deletion
from notes.models import NoteEvent, Source

# Every other table whose rows go with their member holds data of theirs.
KEPT = (Scope, LogEntry)


def erase_own(user: User, *, close_account: bool = False) -> None:
    """In every workspace, also those that they were removed from."""
    with transaction.atomic():
        for member in user.memberships.select_related("workspace").order_by("workspace"):
            _erase(member, by=Actor(member))
        if close_account:
            _close(user)
    deletion.leave_no_trace()


def erase_removed(actor: Actor, member_id: int) -> None:
    """Unread: the admin does not even learn whether there was anything."""
    actor.require_admin()
    with changing(actor.workspace):
        removed = actor.workspace.members.exclude(removed_at=None)
        if not (member := removed.filter(pk=member_id).first()):
            raise Invalid(_("Only a removed member's data can be erased."))
        _erase(member, by=actor)
    deletion.leave_no_trace()


def _erase(member: Member, *, by: Actor) -> None:
    workspace = member.workspace
    with changing(workspace):
        deletion.erase_scopes(workspace, member.scopes.all())
        # A token's label stands as the client in all that it did.
        tokens = {"subject": "workspaces.token", "subject_id__in": member.tokens.values("pk")}
        workspace.changes.filter(**tokens).update(name="…")
        for model in (Source, NoteEvent, Change):
            model.objects.filter(member=member).update(client="")
        said = Source.objects.filter(member=member)
        said.update(quote="")
        said.exclude(channel=Source.Channel.FILE).update(place="", spot="", url="")
        for relation in Member._meta.get_fields(include_hidden=True):
            if isinstance(relation, models.ManyToOneRel) and relation.on_delete is models.CASCADE:
                model_of_theirs = relation.field.model
                if model_of_theirs not in KEPT:
                    model_of_theirs._base_manager.filter(**{relation.field.name: member}).delete()
        changes.record(workspace, member, Change.Kind.ERASED, by=by)


def _close(user: User) -> None:
    """The row stays, since the history of shared notes points to it."""
    name, user.username = user.username, f"former-{uuid4().hex[:8]}"
    user.email = user.first_name = user.last_name = ""
    user.learn_from_coding = user.email_is_vouched_for = False
    user.set_unusable_password()
    user.save()
    user.identities.all().delete()
    for member in user.memberships.select_related("workspace", "user").order_by("workspace"):
        if not member.removed_at:
            _leave(member)
        _rename_in_history(member, name)
    User.objects.filter(pk=user.pk).update(is_active=False)


def _leave(member: Member) -> None:
    try:
        actions.remove_member(member, by=Actor(member))
    except Invalid:
        raise Invalid(
            _("You are the only admin of %(name)s. Make someone else an admin first.")
            % {"name": member.workspace.name}
        ) from None


def _rename_in_history(member: Member, earlier: str) -> None:
    history, name = member.workspace.changes, str(member)
    history.filter(subject="workspaces.member", subject_id=member.pk).update(name=name)
    Notification.objects.filter(member__workspace=member.workspace, about=earlier).update(
        about=name
    )
    for change in history.filter(differences__has_key="members"):
        change.differences["members"] = [
            [name if each == earlier else each for each in names]
            for names in change.differences["members"]
        ]
        change.save()
