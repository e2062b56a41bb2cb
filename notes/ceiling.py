"""How many notes a workspace, and one member in it, may hold."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from memoryportal.background import jobs
from memoryportal.core import limits
from memoryportal.core.errors import MemoryFull, NoProject, Refusal
from memoryportal.core.prepared import prepared
from memoryportal.workspaces.locks import changing, give_way, locked
from memoryportal.workspaces.models import Notification, Scope, Workspace
from memoryportal.workspaces.notifications import tell_admins_once
from notes.models import Note

# Admins hear of a full memory again only after it has been this empty.
RELIEF = 0.9

_OWN = Q(status__in=Note.COUNTED, follows="")
_FOLLOWING = Q(status__in=Note.COUNTED) & ~Q(follows="")


class WorkspaceFull(MemoryFull):
    pass


def require_room(
    workspace: Workspace, scope: Scope, *, follows: bool = False, new: bool = False
) -> None:
    """Refuse unless one more live note fits. Call it inside `changing`."""
    require_open(scope)
    total = next(iter(_stored(workspace.pk)), 0)
    if new:
        _require_shelf(workspace, total)
    limit = _least_limit(workspace) if scope.is_personal else workspace.max_notes
    # Counting rows is quick, and settles the usual case. Reading their status is not.
    if total >= RELIEF * (workspace.max_followed_notes if follows else limit):
        total = workspace.notes.filter(_FOLLOWING if follows else _OWN).count()
    if follows:
        if total >= workspace.max_followed_notes:
            raise MemoryFull(
                _("%(limit)d notes follow files already. An admin can raise that limit.")
                % {"limit": workspace.max_followed_notes}
            )
        return
    if workspace.told_full and total < RELIEF * workspace.max_notes:
        Workspace.objects.filter(pk=workspace.pk).update(told_full=False)
    if total < limit:
        return

    by_owner = dict(
        workspace.notes.filter(_OWN, scope__owner__removed_at=None)
        .values_list("scope__owner")
        .annotate(Count("pk"))
    )
    if sum(by_owner.values()) >= workspace.max_notes:
        raise WorkspaceFull(
            _("Memory is full at %(limit)d notes. Update, replace or archive one instead.")
            % {"limit": workspace.max_notes}
        )
    if not scope.is_personal:
        return
    by_owner.pop(None, None)
    if by_owner.get(scope.owner_id, 0) >= workspace.max_personal_notes:
        raise MemoryFull(
            _("You have %(limit)d personal notes. Update, replace or archive one instead.")
            % {"limit": workspace.max_personal_notes}
        )
    if sum(by_owner.values()) >= workspace.max_notes // 2:
        raise MemoryFull(
            _("Personal notes fill their half of memory. Update, replace or archive one instead.")
        )


def require_room_for(note: Note) -> None:
    """Like `require_room`, for a note that is about to count, unless it does already."""
    if note.status not in Note.COUNTED:
        require_room(note.workspace, note.scope, follows=bool(note.follows))


def require_open(scope: Scope) -> None:
    if scope.project and scope.project.is_archived and not scope.is_personal:
        raise NoProject(_("This project is archived and takes no notes. An admin can restore it."))


def require_shelf(workspace: Workspace) -> None:
    """For a new note that takes no place under the ceiling. Nothing prunes the archive."""
    _require_shelf(workspace, workspace.notes.count())


@contextmanager
def admitting(workspace: Workspace) -> Iterator[None]:
    """`changing`, for changes that may meet the ceiling: admins are told after the rollback."""
    with _telling_admins(workspace), changing(workspace):
        yield


@contextmanager
def all_or_nothing(workspace: Workspace) -> Iterator[None]:
    """For one item of an import or a sync: a refused change takes its other changes back."""
    give_way()
    try:
        with _telling_admins(workspace), locked(workspace), jobs.in_bulk():
            yield
    except Refusal:
        # Caches under the revisions that were rolled back must not be read again.
        workspace.refresh_from_db(fields=["revision", "access_revision"])
        raise


@contextmanager
def _telling_admins(workspace: Workspace) -> Iterator[None]:
    try:
        yield
    except WorkspaceFull:
        with transaction.atomic():
            tell_admins_once(workspace, Notification.Kind.MEMORY_FULL, flag="told_full")
        raise


@prepared
def _stored(workspace_id: int) -> QuerySet[Note, int]:
    notes = Note.objects.filter(workspace=workspace_id).values("workspace")
    return notes.annotate(stored=Count("*")).values_list("stored", flat=True)


def _require_shelf(workspace: Workspace, stored: int) -> None:
    places = workspace.max_notes + workspace.max_followed_notes
    if stored >= (limit := limits.STORED_NOTES_PER_PLACE * places):
        raise WorkspaceFull(
            _("Memory and its archive hold %(limit)d notes. A higher ceiling makes room for more.")
            % {"limit": limit}
        )


def _least_limit(workspace: Workspace) -> int:
    return min(workspace.max_personal_notes, workspace.max_notes // 2)
