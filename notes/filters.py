"""The filters on lists of notes, for REST, MCP and the Memory screen alike."""

from datetime import timedelta
from typing import Any

import django_filters
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memoryportal.core.errors import Invalid
from memoryportal.workspaces.actor import Actor
from notes import validators
from notes.models import Link, Note, NoteQuerySet, Status
from topics.models import Topic

ANY_STATUS = "all"
# Everything that is not put away.
CURRENT = "current"
# Held notes, and pins that contradict each other, which stay active.
IN_CONFLICT = "in_conflict"
STATUS_CHOICES = [
    (CURRENT, gettext_lazy("Current")),
    *((IN_CONFLICT if key == Status.CONFLICTED else key, label) for key, label in Status.choices),
    (ANY_STATUS, gettext_lazy("Any status")),
]
NEW_FOR = timedelta(days=7)


def has_status(status: str, scope_ids: list[int]) -> Q:
    """`scope_ids` are those whose conflicts count."""
    if status == ANY_STATUS:
        return Q()
    if status == CURRENT:
        return ~Q(status__in=Note.RETIRED)
    if status == IN_CONFLICT:
        disputes = Link.objects.filter(
            kind=Link.Kind.DISPUTES, origin__scope__in=scope_ids, target__scope__in=scope_ids
        )
        among_pins = disputes.filter(origin__status=Status.ACTIVE).values("target")
        return Q(pk__in=disputes.values("origin")) | Q(pk__in=among_pins)
    if status == Status.ACTIVE:
        return Q(status=status) & ~Q(expires_at__lte=timezone.now())
    return Q(status=status)


class NoteFilter(django_filters.FilterSet):  # type: ignore[misc]
    status = django_filters.CharFilter(method="by_status")
    kind = django_filters.CharFilter(method="by_kind")
    topic = django_filters.CharFilter(method="by_topic")
    project = django_filters.CharFilter(method="by_project")
    scope = django_filters.CharFilter(method="by_scope")
    new = django_filters.BooleanFilter(method="by_age")

    def __init__(self, actor: Actor, data: dict[str, Any]) -> None:
        super().__init__(data, Note.objects.visible_to(actor))
        self.actor = actor

    def by_status(self, notes: NoteQuerySet, name: str, status: str) -> NoteQuerySet:
        return notes.filter(has_status(status, list(self.actor.scopes)))

    def by_kind(self, notes: NoteQuerySet, name: str, kind: str) -> NoteQuerySet:
        return notes.filter(kind=validators.kind(kind))

    def by_topic(self, notes: NoteQuerySet, name: str, topic: str) -> NoteQuerySet:
        if not (found := Topic.objects.named(self.actor.workspace, topic)):
            raise Invalid(
                _("topic is unknown. List the topics to see their names."),
                for_people=_("There is no such topic."),
            )
        return notes.filter(topic=found)

    def by_project(self, notes: NoteQuerySet, name: str, slug: str) -> NoteQuerySet:
        return notes.filter(scope__project=self.actor.project(slug))

    def by_scope(self, notes: NoteQuerySet, name: str, kind: str) -> NoteQuerySet:
        return notes.filter(scope__in=[s for s in self.actor.scopes.values() if s.kind == kind])

    def by_age(self, notes: NoteQuerySet, name: str, only_new: bool) -> NoteQuerySet:
        if not only_new:
            return notes
        return notes.filter(by_agent=True, written_at__gte=timezone.now() - NEW_FOR)
