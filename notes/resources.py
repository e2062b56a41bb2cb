"""Things in other tools, and the rules that come with touching one."""

from django.db.models import Case, Q, When
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Forbidden, Invalid, Pinned
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import locked
from notes import validators
from notes.models import Kind, Note, NoteQuerySet, NoteResource, Resource

BINDING_KINDS = (Kind.RULE, Kind.CONSTRAINT)


def assign_resource(actor: Actor, key: str, project: str | None) -> Resource:
    actor.require_member_rights()
    key, to = validators.resource_key(key), actor.project(project)
    with locked(actor.workspace):
        resources = Resource.objects.filter(workspace=actor.workspace)
        resource = resources.filter(key=key).first() or Resource(workspace=actor.workspace, key=key)
        if resource.project and resource.project not in actor.all_projects:
            raise Forbidden(_("You cannot move this resource. Ask an admin."))
        if resource.project not in (None, to):
            pins = Note.objects.visible_to(actor).active().filter(pinned=True)
            in_force = pins.filter(scope__project=resource.project).values_list("scope", flat=True)
            if not all(map(actor.manages, in_force)):
                raise Pinned(
                    _("Its project's pinned rules apply to it, so only an admin can move it.")
                )
        if not resource.pk and resources.count() >= limits.RESOURCES_A_WORKSPACE:
            raise Invalid(
                _("%(limit)d resources have a project already. Take some out of theirs.")
                % {"limit": limits.RESOURCES_A_WORKSPACE}
            )
        resource.project = to
        resource.save()
    return resource


def rules_for(actor: Actor, key: str, *, project: str | None = None) -> NoteQuerySet:
    """The notes linked to a resource, and its project's rules unless the caller works there."""
    key = validators.resource_key(key)
    wanted = Q(pk__in=NoteResource.objects.filter(key=key).values("note"))
    resource = Resource.objects.filter(workspace=actor.workspace, key=key).first()
    working_in = actor.working_in(project)
    if resource and resource.project and resource.project != working_in:
        wanted |= Q(scope__project=resource.project) & (Q(kind__in=BINDING_KINDS) | Q(pinned=True))
    notes = Note.objects.visible_to(actor).active().filter(wanted)
    if actor.workspace.require_confirmation:
        notes = notes.filter(confirmed=True)
    return notes.order_by("-pinned", Case(When(kind__in=BINDING_KINDS, then=0), default=1), "-pk")
