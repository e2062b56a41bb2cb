from typing import Any

from django.apps import apps
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns, filters
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import site
from memoryportal.core.forms import number
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Change

PROJECT = "workspaces.project"
SUBJECTS = {
    "topics.topic": _("Topic"),
    PROJECT: _("Project"),
    "workspaces.member": _("Member"),
    "workspaces.invitation": _("Invitation"),
    "workspaces.token": _("Token"),
    "pull_requests.inlet": _("Pull requests"),
    "webhooks.webhook": _("Webhooks"),
    "workspaces.workspace": _("Settings"),
}


class OneRow(filters.Filter):
    title, parameter_name = _("History"), "row"

    def options(self, actor: Actor) -> filters.Options:
        subject, _colon, row_id = self.value().partition(":")
        if subject not in SUBJECTS:
            return {}
        return {self.value(): (SUBJECTS[subject], Q(subject=subject, subject_id=number(row_id)))}


@admin.register(Change, site=site)
class ChangeAdmin(PortalAdmin[Change]):
    """The second half of Activity: all that is no note."""

    pages = ("changelist",)
    change_list_template = "admin/activity.html"
    actions = None
    list_display = ["what", "change", "who", "when"]
    list_display_links = None
    list_filter = [
        filters.by_member(),
        filters.by_choice("subject", _("What"), SUBJECTS.items()),
        filters.by_choice("kind", _("Change"), Change.Kind.choices),
        filters.by_date("at", _("When")),
        OneRow,
    ]
    search_fields = ["name"]

    def visible(self, actor: Actor) -> QuerySet[Change]:
        projects = [each.pk for each in actor.all_projects]
        seen = ~Q(subject=PROJECT) | Q(subject_id__in=projects)
        seen &= Q(project=None) | Q(project__in=projects)
        return actor.workspace.changes.filter(seen).select_related("member__user")

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        context = {"title": _("Activity"), "current": "notes_noteevent", **(extra_context or {})}
        return super().changelist_view(request, context)

    @admin.display(description=_("What"), ordering="subject")
    def what(self, change: Change) -> str:
        return columns.text(change.name, str(SUBJECTS[change.subject]))

    @admin.display(description=_("Change"), ordering="kind")
    def change(self, change: Change) -> str:
        rows = (_in_words(change.subject, name, pair) for name, pair in change.differences.items())
        return format_html("<b>{}</b>{}", change.get_kind_display(), columns.differences(rows))

    @admin.display(description=_("Who"), ordering="member")
    def who(self, change: Change) -> str:
        if not change.member:
            return gettext("The server's operator")
        return f"{change.member} ({change.client})" if change.client else str(change.member)

    @admin.display(description=_("When"), ordering="pk")
    def when(self, change: Change) -> str:
        return columns.time(change.at)


def _in_words(subject: str, name: str, pair: list[Any]) -> tuple[Any, Any, Any]:
    if name == "members":
        before, after = (", ".join(names) or _("Everyone") for names in pair)
        return _("Members"), before, after
    field = apps.get_model(subject)._meta.get_field(name)
    labels = (
        {True: _("On"), False: _("Off")} if isinstance(pair[0], bool) else dict(field.flatchoices)
    )
    return field.verbose_name, labels.get(pair[0], pair[0]), labels.get(pair[1], pair[1])
