"""Adding, renaming, restricting, archiving and restoring a project."""

from collections.abc import Collection

from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, MemoryFull
from memoryportal.core.text import clean_name, slug_of
from memoryportal.projects.queries import get_project
from memoryportal.workspaces import changes, permissions
from memoryportal.workspaces.actions import validate
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing, give_way
from memoryportal.workspaces.models import Change, Member, Project, Scope, Workspace
from memoryportal.workspaces.notifications import forget_hidden
from notes import actions as note_actions
from notes.history import RETIRING
from notes.models import Event, Note, NoteEvent, Status
from notes.signals import readers_changed


def add_project(actor: Actor, slug: str, *, name: str = "") -> Project:
    actor.require_admin()
    return create_project(actor.workspace, slug, name=name, by=actor)


def create_project(
    workspace: Workspace, slug: str, *, name: str = "", by: Actor | None = None
) -> Project:
    """Without a slug, one is made from the name."""
    with changing(workspace):
        project = Project(workspace=workspace)
        _name(project, name, slug)
        permissions.open_scope(workspace, project=project)
        changes.record(workspace, project, Change.Kind.ADDED, by=by)
    return project


def rename_project(actor: Actor, slug: str, *, name: str, new_slug: str = "") -> Project:
    """The former slug goes on leading to it."""
    with changing(actor.workspace):
        project = _manageable(actor, slug)
        with changes.watching(actor.workspace, project, "name", "slug", by=actor):
            _name(project, name, new_slug)
    return _announced(actor, project)


def restrict_project(actor: Actor, slug: str, member_ids: Collection[int] | None) -> Project:
    """To these members, or with None to nobody in particular."""
    with changing(actor.workspace):
        project, members = _manageable(actor, slug), None
        if member_ids is not None:
            members = list(actor.workspace.members.current().filter(pk__in=member_ids))
        set_members(project, members, by=actor)
    return _announced(actor, project)


def set_members(
    project: Project, members: Collection[Member] | None, *, by: Actor | None = None
) -> None:
    if members is not None and not any(member.is_admin for member in members):
        raise Invalid(_("Choose at least one admin, who looks after its notes."), field="members")
    workspace = project.workspace
    with changing(workspace):
        before = _names_of(_scope_of(project))
        project.restricted = members is not None
        project.save(update_fields=["restricted"])
        permissions.show_to(_scope_of(project), members)
        scope = _scope_of(project)
        if (after := _names_of(scope)) != before:
            changes.record(workspace, project, Change.Kind.EDITED, by=by, members=(before, after))
            forget_hidden(scope, scope.notes.values("pk"))
            readers_changed.send(Scope, scope=scope)


def archive_project(actor: Actor, slug: str) -> Project:
    """Its shared notes go to the archive with it, and it takes no new ones."""
    project = _set_archived(actor, slug, archived=True)
    in_use = _scope_of(project).notes.exclude(status__in=Note.RETIRED)
    # Pins last, so that the notes which they hold are not let go on the way.
    for note_id in list(in_use.order_by("pinned", "pk").values_list("pk", flat=True)):
        give_way()
        note_actions.shelve_note(actor, note_id)
    return project


def restore_project(actor: Actor, slug: str) -> int:
    """Returns how many of the notes that went with it stay behind, for want of room."""
    project = _set_archived(actor, slug, archived=False)
    retirements = NoteEvent.objects.filter(note=OuterRef("pk"), kind__in=RETIRING).order_by("-pk")
    archived = _scope_of(project).notes.filter(status=Status.ARCHIVED)
    shelved = archived.alias(why=Subquery(retirements.values("kind")[:1])).filter(why=Event.SHELVED)
    left = 0
    for note_id in list(shelved.order_by("-pinned", "pk").values_list("pk", flat=True)):
        give_way()
        try:
            note_actions.unshelve_note(actor, note_id)
        except MemoryFull:
            left += 1
    return left


def _set_archived(actor: Actor, slug: str, *, archived: bool) -> Project:
    with changing(actor.workspace):
        project = _manageable(actor, slug)
        if project.is_archived != archived:
            project.archived_at = timezone.now() if archived else None
            project.save(update_fields=["archived_at"])
            kind = Change.Kind.ARCHIVED if archived else Change.Kind.RESTORED
            changes.record(actor.workspace, project, kind, by=actor)
    return _announced(actor, project)


def _name(project: Project, name: str, slug: str) -> None:
    project.name = clean_name(name, field="name", limit=100, required=not slug)
    slug = clean_name(slug, field="slug", limit=50, required=False).lower()
    if not (slug := slug or slug_of(project.name)):
        raise Invalid(_("Give a short name of Latin letters, digits and hyphens."), field="slug")
    if any(other.goes_by(slug) for other in project.workspace.projects.exclude(pk=project.pk)):
        raise Invalid(_("A project has this short name, or had it. Choose another."), field="slug")
    known = dict.fromkeys([*project.former_slugs, project.slug])
    project.slug, project.former_slugs = slug, [each for each in known if each not in ("", slug)]
    validate(project)
    project.save()


def _manageable(actor: Actor, slug: str) -> Project:
    """A row of its own, since the actor's projects are shared through a cache."""
    actor.require_admin()
    return actor.workspace.projects.get(pk=get_project(actor, slug).pk)


def _announced(actor: Actor, project: Project) -> Project:
    actor.workspace.refresh_from_db(fields=["access_revision"])
    return project


def _scope_of(project: Project) -> Scope:
    return project.scopes.get(owner=None)


def _names_of(scope: Scope) -> list[str]:
    chosen = Member.objects.filter(pk__in=scope.chosen_ids)
    return sorted(chosen.values_list("user__username", flat=True))
