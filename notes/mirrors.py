"""What a process holds of a workspace's notes, kept current by reading only those that changed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any, ClassVar, Self
from uuid import UUID

from django.db.models import Q, QuerySet

from memoryportal.core.cache import RevisionCache
from memoryportal.core.prepared import prepared
from memoryportal.workspaces import locks
from memoryportal.workspaces.models import Workspace
from notes.models import Note

_mirrors = RevisionCache[Any](size=48)


class Mirror(ABC):
    # What each row that it takes in has of a note.
    COLUMNS: ClassVar[tuple[str, ...]]

    def __init__(self) -> None:
        self._lock = Lock()
        self._revision: UUID | None = None
        self._last_change: int | None = None

    @abstractmethod
    def clear(self) -> None: ...

    @abstractmethod
    def wanted(self) -> Q:
        """The notes that it starts with."""

    @abstractmethod
    def take_in(self, rows: list[Any]) -> None:
        """They may be new, changed, no longer wanted, or just as it has them."""

    @classmethod
    @contextmanager
    def of(cls, workspace: Workspace) -> Iterator[Self]:
        """At least as new as `workspace`. Other threads wait for it, so call no model inside."""
        # What a writer sees may yet be rolled back.
        shared = not locks.is_held()
        mirror = _mirrors.get((cls, workspace.pk), workspace.epoch, cls) if shared else cls()
        with mirror._lock:
            if mirror._revision != workspace.revision:
                mirror._catch_up(workspace)
            yield mirror

    def _catch_up(self, workspace: Workspace) -> None:
        known = self._last_change
        if known is None or _went_back(workspace, known):
            self._last_change = self._revision = None
            self.clear()
            self.take_in(list(_rows(self.COLUMNS, workspace.pk).filter(self.wanted())))
            self._last_change = workspace.last_change
        else:
            self.take_in(_changed(self.COLUMNS)(workspace.pk, known))
            # It was read before the notes, so all changes up to it are among them.
            self._last_change = max(known, workspace.last_change)
        self._revision = workspace.revision


def _rows(columns: tuple[str, ...], workspace_id: int) -> QuerySet[Note, Any]:
    return Note.objects.filter(workspace=workspace_id).values_list(*columns, named=True)


@cache
def _changed(columns: tuple[str, ...]) -> Callable[[int, int], list[Any]]:
    return prepared(lambda workspace, since: _rows(columns, workspace).filter(stamp__gt=since))


def _went_back(workspace: Workspace, known: int) -> bool:
    """Mostly the request is just older than another. But a database can be put back as well."""
    behind = workspace.last_change < known
    return behind and Workspace.objects.filter(pk=workspace.pk, last_change__lt=known).exists()
