from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns, filters
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import site
from memoryportal.core.forms import number
from memoryportal.workspaces.actor import Actor
from notes import history
from notes.models import Event, NoteEvent


class OneNote(filters.Filter):
    title, parameter_name = _("Note"), "note"

    def options(self, actor: Actor) -> filters.Options:
        note_id = number(self.value())
        return {note_id: (f"#{note_id}", Q(note=note_id))} if note_id else {}


@admin.register(NoteEvent, site=site)
class ActivityAdmin(PortalAdmin[NoteEvent]):
    pages = ("changelist",)
    change_list_template = "admin/activity.html"
    id_field = "note"
    actions = None
    list_display = ["subject", "change", "who", "when"]
    list_display_links = None
    list_filter = [
        filters.by_member(),
        filters.by_choice("writer", _("Made by"), NoteEvent.By.choices),
        filters.by_choice("kind", _("Change"), Event.choices),
        filters.by_scope("note__scope"),
        filters.by_date("at", _("When")),
        OneNote,
    ]
    search_fields = ["note__folded"]

    def visible(self, actor: Actor) -> QuerySet[NoteEvent]:
        shared = actor.shared_scopes
        events = NoteEvent.objects.filter(
            Q(other=None) | Q(other__scope__in=shared), note__scope__in=shared
        )
        return events.prefetch_related("note", "member__user")

    def complete(self, actor: Actor, rows: list[Any]) -> None:
        found = history.differences(actor, rows)
        for event in rows:
            event.differences = found[event.pk]

    @admin.display(description=_("Note"))
    def subject(self, event: NoteEvent) -> str:
        return columns.note(event.note)

    @admin.display(description=_("Change"), ordering="kind")
    def change(self, event: Any) -> str:
        other = f" (#{event.other_id})" if event.other_id else ""
        differences = columns.differences(event.differences)
        return format_html("<b>{}{}</b>{}", event.get_kind_display(), other, differences)

    @admin.display(description=_("Who"), ordering="member")
    def who(self, event: NoteEvent) -> str:
        return event.author

    @admin.display(description=_("When"), ordering="pk")
    def when(self, event: NoteEvent) -> str:
        return columns.time(event.at)
