from copy import copy

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from memoryportal.core.errors import NotFound
from memoryportal.projects.models import Card, LogEntry
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Project


def get_project(actor: Actor, slug: str) -> Project:
    if project := actor.find_project(slug):
        return project
    raise NotFound(_("There is no such project."))


def cards(actor: Actor) -> list[Card]:
    """A card for each project that the actor sees, by slug. One never filled in is unsaved."""
    projects = actor.projects
    stored = Card.objects.filter(project__in=projects).select_related("project")
    by_project = {card.project_id: card for card in stored}
    return [by_project.get(project.pk) or _blank(project) for project in projects]


def card_of(project: Project) -> Card:
    return Card.objects.filter(project=project).first() or _blank(project)


def log(actor: Actor) -> QuerySet[LogEntry]:
    """The entries of the projects that the actor sees, newest first."""
    entries = LogEntry.objects.filter(project__in=actor.all_projects)
    return entries.select_related("project", "member__user")


def last_closes(actor: Actor) -> dict[int, LogEntry]:
    """Each project's newest entry, by the project's id."""
    newest = Subquery(LogEntry.objects.filter(project=OuterRef("pk")).values("pk")[:1])
    ids = actor.workspace.projects.annotate(newest=newest).values("newest")
    return {entry.project_id: entry for entry in log(actor).filter(pk__in=ids)}


def _blank(project: Project) -> Card:
    # On a copy: the actor's projects are cached, and would keep the card that is attached to them.
    return Card(project=copy(project))
