"""Who sees and manages which scope. Guardian holds the grants; this is the only reader."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from guardian.shortcuts import assign_perm, get_objects_for_user

from memoryportal.core.cache import RevisionCache
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Member, Project, Scope, User, Workspace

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
        return Access(
            visible={scope.pk: scope for scope in visible.select_related("project")},
            managed=frozenset(managed.values_list("pk", flat=True)),
        )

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
