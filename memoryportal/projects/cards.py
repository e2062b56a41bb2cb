"""Changes to a project's card and to its log."""

import re
from datetime import UTC, datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core.errors import Forbidden, HoldsSecret, Invalid
from memoryportal.core.text import clean_name, clean_text
from memoryportal.projects.models import Card, LogEntry
from memoryportal.projects.queries import card_of, get_project
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.changes import record
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Change

# A token can stand where the user's name does, or in the query, and have any shape.
_CREDENTIALS = re.compile(r"https?://.*@|:(?!//)[^/]*@|://.*\?", re.IGNORECASE)
_COMMIT = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def edit_card(
    actor: Actor, slug: str, *, repository: str | None = None, purpose: str | None = None
) -> Card:
    """Any member or agent fills in a blank. Only an admin changes what is there."""
    project = get_project(actor, slug)
    given = {}
    if repository is not None:
        given["repository"] = _clean_repository(repository)
    if purpose is not None:
        given["purpose"] = _line(purpose, "purpose", Card.PURPOSE_LENGTH)
    with changing(actor.workspace):
        card = card_of(project)
        changes = {name: value for name, value in given.items() if value != getattr(card, name)}
        if not actor.is_admin and any(getattr(card, name) for name in changes):
            raise Forbidden(_("Only an admin can change what a project's card already says."))
        if "purpose" in changes:
            card.purpose_by = actor.member
        for name, value in changes.items():
            setattr(card, name, value)
        card.save()
        if changes:
            # Without the words, which a permanent deletion would have to reach.
            record(actor.workspace, project, Change.Kind.CARD_EDITED, by=actor)
    return card


def add_entry(
    actor: Actor,
    slug: str,
    *,
    text: str,
    commit: str,
    branch: str = "",
    report: str = "",
    at: datetime | None = None,
) -> tuple[LogEntry, bool]:
    """The entry, and whether it is new. A commit has one, so sending it again is harmless."""
    project = get_project(actor, slug)
    if not _COMMIT.fullmatch(commit):
        raise Invalid(_("commit must be a full commit hash, in small letters."))
    now = timezone.now()
    values = {
        "member": actor.member,
        "text": clean_name(text, field="text", limit=LogEntry.TEXT_LENGTH),
        "branch": _pointer(branch, "branch"),
        "report": _pointer(report, "report"),
        # A laptop's clock may be wrong.
        "at": at if at and _EPOCH < at < now else now,
    }
    with changing(actor.workspace):
        return LogEntry.objects.get_or_create(project=project, commit=commit, defaults=values)


def _clean_repository(address: str) -> str:
    address = _line(address, "repository", Card.REPOSITORY_LENGTH)
    if _CREDENTIALS.search(address):
        raise HoldsSecret(
            _("Give the repository's address without a user, password or query."),
            field="repository",
        )
    return address


def _pointer(value: str, field: str) -> str:
    # Hosted agents end their branches' names in a random id.
    return " ".join(clean_text(value, field=field, limit=LogEntry.NAME_LENGTH, is_id=True).split())


def _line(value: str, field: str, limit: int) -> str:
    return clean_name(value, field=field, limit=limit, required=False)
