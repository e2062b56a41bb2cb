"""Writes the workspace's own history: of its topics, projects, people, tokens and settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Model

from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Change, Workspace


def record(
    workspace: Workspace,
    subject: Model,
    kind: Change.Kind,
    *,
    by: Actor | None,
    **differences: tuple[Any, Any],
) -> None:
    """Call it in the transaction that makes the change."""
    workspace.changes.create(
        member=by.member if by else None,
        client=by.client if by else "",
        kind=kind,
        subject=subject._meta.label_lower,
        subject_id=subject.pk,
        name=getattr(subject, "label", None) or str(subject),
        project_id=getattr(subject, "project_id", None),
        differences=differences,
    )


@contextmanager
def watching(
    workspace: Workspace, subject: Model, *fields: str, by: Actor | None
) -> Iterator[None]:
    """Records an edit if any of these fields is changed inside."""
    before = {name: getattr(subject, name) for name in fields}
    yield
    pairs = {name: (value, getattr(subject, name)) for name, value in before.items()}
    if differences := {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}:
        record(workspace, subject, Change.Kind.EDITED, by=by, **differences)
