"""Who sees and manages which scope. Guardian holds the grants; this is the only reader."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from guardian.shortcuts import assign_perm, get_objects_for_user, remove_perm

from memoryportal.core.cache import RevisionCache
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import (
    Member,
    Project,
    Scope,
    ScopeUserPermission,
    User,
    Workspace,
)

VIEW = "view_scope"
MANAGE = "change_scope"


@dataclass(frozen=True)
class Access:
    visible: dict[int, Scope]
    managed: frozenset[int]


_access = RevisionCache[Access](size=2_000)


def visible_scopes(user: User, permission: str = VIEW) -> QuerySet[Scope]:
    granted: QuerySet[Scope] = get_objects_for_user(
        user, permission, Scope, with_superuser=False, accept_global_perms=False
    )
    # Guardian knows neither membership nor ownership, and a stray grant must open nothing.
    memberships = Member.objects.current().filter(user=user)
    return granted.filter(
        Q(owner=None) | Q(owner__user=user), workspace__in=memberships.values("workspace")
    )


def access_of(member: Member) -> Access:
    def build() -> Access:
        visible = visible_scopes(member.user).filter(workspace=member.workspace)
        managed = visible_scopes(member.user, MANAGE).filter(workspace=member.workspace)
        by_id = {scope.pk: scope for scope in visible.select_related("project")}
        # Admins manage a restricted project only if they are among its members.
        return Access(by_id, frozenset(managed.values_list("pk", flat=True)) & frozenset(by_id))

    return _access.get(member.pk, member.workspace.access_revision, build)


def open_scope(
    workspace: Workspace, *, owner: Member | None = None, project: Project | None = None
) -> Scope:
    """Get the scope, creating it with its grants if it is new."""
    # A grant updates the workspace's row. Taking that lock first rules out a deadlock.
    with locked(workspace):
        scope, created = workspace.scopes.get_or_create(owner=owner, project=project)
        if created:
            assign_perm(VIEW, owner.user if owner else workspace.member_group, scope)
            assign_perm(MANAGE, owner.user if owner else workspace.admin_group, scope)
    workspace.refresh_from_db(fields=["access_revision"])
    return scope


def show_to(scope: Scope, members: Iterable[Member] | None) -> None:
    """Let only these members see a shared scope, or with None all of them."""
    ScopeUserPermission.objects.filter(content_object=scope).delete()
    (assign_perm if members is None else remove_perm)(VIEW, scope.workspace.member_group, scope)
    for member in members or ():
        assign_perm(VIEW, member.user, scope)


def take_out_of_projects(member: Member) -> None:
    """Someone who is invited back starts without the restricted ones."""
    shared = member.workspace.scopes.filter(owner=None)
    ScopeUserPermission.objects.filter(user=member.user, content_object__in=shared).delete()
