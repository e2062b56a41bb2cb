from collections import defaultdict
from collections.abc import Iterable

from django.db import models
from django.utils.translation import gettext_lazy as _

from memoryportal.core import limits
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Project, Workspace
from notes.models.note import Note


class LinkQuerySet(models.QuerySet["Link"]):
    def visible_to(self, actor: Actor) -> "LinkQuerySet":
        return self.within(list(actor.scopes))

    def within(self, scope_ids: list[int]) -> "LinkQuerySet":
        return self.filter(origin__scope__in=scope_ids, target__scope__in=scope_ids)

    def flagged_for(self, visible_scopes: Iterable[int]) -> set[int]:
        """The ids of pins that a note in one of these scopes has an open conflict with."""
        disputes = self.filter(kind=Link.Kind.DISPUTES, origin__scope__in=list(visible_scopes))
        return set(disputes.values_list("target", flat=True))

    def disputing_scopes(self, pin_ids: list[int]) -> dict[int, set[int]]:
        """For each pin with an open conflict, the scopes of the notes that it is with."""
        if not pin_ids:
            return {}
        disputes = self.filter(kind=Link.Kind.DISPUTES, target__in=pin_ids)
        scopes = defaultdict(set)
        for pin_id, scope_id in disputes.values_list("target", "origin__scope"):
            scopes[pin_id].add(scope_id)
        return dict(scopes)


class Link(models.Model):
    """Shown only to someone who may see both ends."""

    class Kind(models.TextChoices):
        RELATED = "related", _("Related")
        DOUBTS = "possibly_contradicts", _("Possibly contradicts")
        # From a note to the pin that it has an open conflict with. This is the pin's flag.
        DISPUTES = "contradicts", _("Contradicts")

    origin = models.ForeignKey(Note, models.CASCADE, related_name="links_out", db_index=False)
    target = models.ForeignKey(Note, models.CASCADE, related_name="links_in")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.RELATED)

    objects = LinkQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["origin", "target", "kind"], name="link_once")
        ]


class NoteResource(models.Model):
    """Ties a note to a thing in another tool, such as `card:ENG-12`."""

    KEY_LIMIT = limits.RESOURCE_KEY

    note = models.ForeignKey(Note, models.CASCADE, related_name="resources", db_index=False)
    key = models.CharField(max_length=KEY_LIMIT, db_index=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["note", "key"], name="note_resource_once")]


class Resource(models.Model):
    """Says which project a thing in another tool belongs to."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=NoteResource.KEY_LIMIT)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "key"], name="resource_once")]
