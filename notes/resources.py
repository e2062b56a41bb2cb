"""Things in other tools, and the rules that come with touching one."""

from django.db.models import Case, Q, When

from memoryportal.workspaces.actor import Actor
from notes import fields
from notes.models import Kind, Note, NoteQuerySet, NoteResource, Resource

BINDING_KINDS = (Kind.RULE, Kind.CONSTRAINT)


def assign_resource(actor: Actor, key: str, project: str | None) -> Resource:
    actor.require_member_rights()
    resource, _created = Resource.objects.update_or_create(
        workspace=actor.workspace,
        key=fields.resource_key(key),
        defaults={"project": actor.project(project)},
    )
    return resource


def rules_for(actor: Actor, key: str, *, project: str | None = None) -> NoteQuerySet:
    """The notes linked to a resource, and its project's rules unless the caller works there."""
    key = fields.resource_key(key)
    wanted = Q(pk__in=NoteResource.objects.filter(key=key).values("note"))
    resource = Resource.objects.filter(workspace=actor.workspace, key=key).first()
    working_in = actor.project(project)
    if resource and resource.project and resource.project != working_in:
        wanted |= Q(scope__project=resource.project) & (Q(kind__in=BINDING_KINDS) | Q(pinned=True))
    notes = Note.objects.visible_to(actor).active().filter(wanted)
    if actor.workspace.require_confirmation:
        notes = notes.filter(confirmed=True)
    return notes.order_by("-pinned", Case(When(kind__in=BINDING_KINDS, then=0), default=1), "-pk")
