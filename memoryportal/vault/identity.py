"""Tells one workspace from every other, on any portal, and one state of it from the next."""

from importlib.metadata import version

from django.db.models import Count, Max
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.core.text import digest
from memoryportal.projects import queries
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Workspace

_RELEASE = version("memoryportal")


def mark_of(workspace: Workspace) -> str:
    """A slug alone would not do: a new portal may well have the same one."""
    return f"{workspace.slug}-{digest(workspace.created_at.timestamp())[:6]}"


def require_mark(actor: Actor, mark: str) -> None:
    if mark != mark_of(actor.workspace):
        raise Invalid(_("The ids in this request belong to another workspace than the token."))


def revision_for(actor: Actor) -> str:
    """Stays the same for as long as nothing changes that this actor's vault shows."""
    workspace = actor.workspace
    return digest(
        _RELEASE,
        workspace.revision,
        workspace.access_revision,
        actor.member.pk,
        [(card.repository, card.purpose) for card in queries.cards(actor)],
        queries.log(actor).aggregate(Count("pk"), Max("pk")),
    )
