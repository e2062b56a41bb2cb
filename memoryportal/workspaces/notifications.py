from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Notification, Scope, Workspace


def notify(members: Iterable[Member], kind: Notification.Kind, note_id: int | None = None) -> None:
    for member in members:
        member.notifications.create(kind=kind, note_id=note_id)


def managers_of(scope: Scope) -> QuerySet[Member]:
    """Those who decide about the scope's notes: its owner, or else the admins."""
    if scope.owner_id:
        return Member.objects.current().filter(pk=scope.owner_id)
    return _admins(scope.workspace_id)


def tell_admins_once(workspace: Workspace, kind: Notification.Kind, *, flag: str) -> None:
    """Notify, unless the workspace's `flag` says that they know. Call it in a transaction."""
    if Workspace.objects.filter(pk=workspace.pk, **{flag: False}).update(**{flag: True}):
        notify(_admins(workspace.pk), kind)


def mark_read(actor: Actor, **which: Any) -> None:
    if actor.member.notifications.filter(read_at=None, **which).exists():
        settle(member=actor.member, **which)


def settle(**which: Any) -> None:
    """These notifications need nobody's attention any more."""
    Notification.objects.filter(read_at=None, **which).update(read_at=timezone.now())


def _admins(workspace_id: int) -> QuerySet[Member]:
    return Member.objects.current().filter(workspace=workspace_id, role=Member.Role.ADMIN)
