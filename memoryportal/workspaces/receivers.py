"""Outdates cached access whenever a grant, a member or a project changes, in whatever way."""

from typing import Any
from uuid import uuid4

from django.db.models.signals import m2m_changed, post_delete, post_save
from django.dispatch import receiver

from memoryportal.workspaces.models import (
    Member,
    Project,
    ScopeGroupPermission,
    ScopeUserPermission,
    User,
    Workspace,
)


@receiver([post_save, post_delete], sender=ScopeUserPermission)
@receiver([post_save, post_delete], sender=ScopeGroupPermission)
def grant_changed(instance: ScopeUserPermission | ScopeGroupPermission, **kwargs: Any) -> None:
    _outdate(scopes=instance.content_object_id)


@receiver(post_save, sender=Member)
@receiver(post_save, sender=Project)
def member_changed(instance: Member | Project, **kwargs: Any) -> None:
    _outdate(pk=instance.workspace_id)


@receiver(m2m_changed, sender=User.groups.through)
def groups_changed(instance: Any, action: str, **kwargs: Any) -> None:
    if action.startswith("post_"):
        _outdate(**({"members__user": instance} if isinstance(instance, User) else {}))


def _outdate(**which: Any) -> None:
    Workspace.objects.filter(**which).update(access_revision=uuid4())
