"""Changes to workspaces and their members. These check no rights: see `administration`."""

from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.core.text import clean_name
from memoryportal.workspaces import changes, permissions
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import (
    Change,
    Invitation,
    Member,
    Notification,
    Token,
    User,
    Workspace,
)
from memoryportal.workspaces.notifications import admins_of, notify, settle
from memoryportal.workspaces.permissions import open_scope


@transaction.atomic
def create_workspace(slug: str, name: str = "") -> Workspace:
    key = uuid4().hex
    workspace = Workspace(
        slug=slug.lower(),
        name=clean_name(name or slug, field="name", limit=100),
        member_group=Group.objects.create(name=f"members {key}"),
        admin_group=Group.objects.create(name=f"admins {key}"),
    )
    validate(workspace)
    workspace.save()
    open_scope(workspace)
    return workspace


def create_user(username: str) -> User:
    """The user cannot sign in until a password is set."""
    user = User(username=username)
    user.set_unusable_password()
    validate(user)
    user.save()
    return user


def set_email(user: User, email: str, *, vouched_for: bool = False) -> None:
    user.email_is_vouched_for = vouched_for or (user.email_is_vouched_for and email == user.email)
    user.email = email
    validate(user)
    user.save(update_fields=["email", "email_is_vouched_for"])


def add_member(
    workspace: Workspace, user: User, *, admin: bool = False, by: Actor | None = None
) -> Member:
    """Add or bring back a member. A current admin stays one."""
    with changing(workspace):
        is_new = not workspace.members.filter(user=user, removed_at=None).exists()
        member, _created = workspace.members.update_or_create(
            user=user, defaults={"removed_at": None}
        )
        if is_new:
            changes.record(workspace, member, Change.Kind.ADDED, by=by)
            settle(member=member, kind=Notification.Kind.YOU_WERE_REMOVED)
        user.groups.add(workspace.member_group)
        set_role(member, admin=admin or member.is_admin, by=by)
        open_scope(workspace, owner=member)
    return member


def set_role(member: Member, *, admin: bool, by: Actor | None = None) -> None:
    workspace = member.workspace
    with changing(workspace), changes.watching(workspace, member, "role", by=by):
        admins = workspace.members.current().filter(role=Member.Role.ADMIN)
        if not admin and list(admins) == [member]:
            raise Invalid(_("This is the workspace's only admin. Add another one first."))
        if not (admin and member.is_admin):
            _end_what_an_admin_gave_out(member)
        member.role = Member.Role.ADMIN if admin else Member.Role.MEMBER
        member.save(update_fields=["role"])
        if admin:
            member.user.groups.add(workspace.admin_group)
        else:
            member.user.groups.remove(workspace.admin_group)


def _end_what_an_admin_gave_out(member: Member) -> None:
    """These fail anyway while their maker is no admin. Now they stay dead if that changes."""
    Invitation.objects.filter(invited_by=member).delete()
    integrations = member.tokens.filter(kind=Token.Kind.INTEGRATION, revoked_at=None)
    integrations.update(revoked_at=timezone.now())


def remove_member(member: Member, *, by: Actor | None = None) -> None:
    workspace = member.workspace
    with changing(workspace):
        set_role(member, admin=False, by=by)
        member.removed_at = timezone.now()
        member.save()
        member.user.groups.remove(workspace.member_group)
        permissions.take_out_of_projects(member)
        member.tokens.filter(revoked_at=None).update(revoked_at=member.removed_at)
        changes.record(workspace, member, Change.Kind.REMOVED, by=by)
        others = admins_of(workspace.pk).exclude(pk=by.member.pk if by else 0)
        notify(others, Notification.Kind.MEMBER_REMOVED, about=str(member))
        notify([member], Notification.Kind.YOU_WERE_REMOVED)


def configure(workspace: Workspace, values: Mapping[str, Any], *, by: Actor | None = None) -> None:
    if not set(values) <= set(Workspace.SETTINGS):
        raise Invalid(_("The settings are: %(names)s.") % {"names": ", ".join(Workspace.SETTINGS)})
    with changing(workspace), changes.watching(workspace, workspace, *values, by=by):
        for name, value in values.items():
            setattr(workspace, name, value)
        validate(workspace)
        workspace.told_full = False
        workspace.save(update_fields=[*values, "told_full"])


def validate(instance: models.Model) -> None:
    try:
        instance.full_clean()
    except ValidationError as error:
        problems = (f"{field}: {' '.join(said)}" for field, said in error.message_dict.items())
        raise Invalid(
            " ".join(problems).replace("__all__: ", ""),
            field=min(error.message_dict),
            for_people=" ".join(error.messages),
        ) from error
