from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Notification, Scope, Workspace
from memoryportal.workspaces.signals import admins_told


def notify(
    members: Iterable[Member],
    kind: Notification.Kind,
    note_id: int | None = None,
    *,
    about: str = "",
) -> None:
    for member in members:
        member.notifications.create(kind=kind, note_id=note_id, about=about)


def managers_of(scope: Scope) -> QuerySet[Member]:
    """Those who decide about the scope's notes: its owner, or else the admins who see it."""
    if scope.owner_id:
        return Member.objects.current().filter(pk=scope.owner_id)
    admins = admins_of(scope.workspace_id)
    return admins.filter(pk__in=scope.chosen_ids) if scope.is_restricted else admins


def forget_hidden(scope: Scope, note_ids: Iterable[Any]) -> None:
    """These notes are now in a scope that some of those who were told of them cannot see."""
    if scope.is_restricted:
        told = Notification.objects.filter(note_id__in=note_ids)
        told.exclude(member__in=scope.chosen_ids).delete()


def tell_admins_once(workspace: Workspace, kind: Notification.Kind, *, flag: str) -> None:
    """Notify, unless the workspace's `flag` says that they know. Call it in a transaction."""
    if Workspace.objects.filter(pk=workspace.pk, **{flag: False}).update(**{flag: True}):
        notify(admins_of(workspace.pk), kind)
        admins_told.send(Workspace, workspace=workspace, kind=kind)


def mark_read(actor: Actor, **which: Any) -> None:
    if actor.member.notifications.filter(read_at=None, **which).exists():
        settle(member=actor.member, **which)


def settle(**which: Any) -> None:
    """These notifications need nobody's attention any more."""
    Notification.objects.filter(read_at=None, **which).update(read_at=timezone.now())


def admins_of(workspace_id: int) -> QuerySet[Member]:
    return Member.objects.current().filter(workspace=workspace_id, role=Member.Role.ADMIN)
