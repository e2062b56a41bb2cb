from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns, filters
from memoryportal.admin.confirmations import ask
from memoryportal.admin.forms import AdminForm
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import actor_of, site
from memoryportal.projects import actions, cards, queries
from memoryportal.projects.forms import CardForm, ProjectForm
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Project
from notes.models import Note, Status

STATES = {
    "in-use": (_("In use"), Q(archived_at=None)),
    "archived": (_("Archived"), ~Q(archived_at=None)),
    "restricted": (_("Restricted"), Q(restricted=True)),
}


class ProjectAdminForm(AdminForm, CardForm, ProjectForm):
    restricted = forms.BooleanField(
        label=_("Restricted"),
        required=False,
        help_text=_("Only the members chosen below see the project and its notes, admins too."),
    )
    members = forms.TypedMultipleChoiceField(
        label=_("Members"), required=False, coerce=int, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Project
        fields = ()

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(actor, *args, **kwargs)
        members = actor.workspace.members.current().select_related("user")
        field: Any = self.fields["members"]
        field.choices = [
            (each.pk, f"{each} ({each.get_role_display()})" if each.is_admin else str(each))
            for each in members.order_by("user__username")
        ]
        if not self.instance.restricted:
            self.initial["members"] = [actor.member.pk]

    def values_of(self, row: Project) -> dict[str, Any]:
        card, chosen = queries.card_of(row), row.scopes.get(owner=None).chosen_ids
        return {
            "name": row.label,
            "slug": row.slug,
            "repository": card.repository,
            "purpose": card.purpose,
            "restricted": row.restricted,
            "members": sorted(chosen),
        }

    def save(self, commit: bool = True) -> Project:
        actor, values = self.actor, self.cleaned_data
        if not self.instance.pk:
            project = actions.add_project(actor, values["slug"], name=values["name"])
        else:
            names = {"name": values["name"], "new_slug": values["slug"]}
            project = actions.rename_project(actor, self.instance.slug, **names)
        card = {name: values[name] for name in ("repository", "purpose")}
        cards.edit_card(actor, project.slug, **card)
        chosen = values["members"] if values["restricted"] else None
        return actions.restrict_project(actor, project.slug, chosen)


@admin.register(Project, site=site)
class ProjectAdmin(PortalAdmin[Project]):
    form = add_form = ProjectAdminForm
    introduction = _(
        "A project keeps notes that enter only its own runs. Add one for each repository or"
        " product."
    )
    actions = ["archive", "restore"]
    list_display = ["title", "slug", "state", "size", "last_close"]
    list_filter = [filters.filter_by("state", _("Status"), STATES)]
    search_fields = ["name", "slug", "card__repository", "card__purpose"]
    readonly_fields = ["size", "last_close"]
    ordering = ["slug"]

    def visible(self, actor: Actor) -> QuerySet[Project]:
        return Project.objects.filter(pk__in=[project.pk for project in actor.all_projects])

    def complete(self, actor: Actor, rows: list[Any]) -> None:
        active = Note.objects.filter(scope__in=actor.shared_scopes, status=Status.ACTIVE)
        counts = dict(active.values_list("scope").annotate(Count("pk")))
        scopes = {actor.scopes[pk].project_id: pk for pk in actor.shared_scopes}
        closes = queries.last_closes(actor)
        for project in rows:
            project.scope_id, project.close = scopes[project.pk], closes.get(project.pk)
            project.note_count = counts.get(project.scope_id, 0)

    def buttons(self, row: Project) -> list[str]:
        return ["restore" if row.is_archived else "archive"]

    @admin.action(description=_("Archive…"))
    def archive(self, request: HttpRequest, rows: QuerySet[Project]) -> HttpResponse | None:
        result = _(
            "Its shared notes go to the archive with it, and it takes no new ones. Its runs still"
            " get the workspace's notes. Restoring the project brings its notes back."
        )
        if page := ask(self, request, rows, button=_("Archive"), says=lambda: [result]):
            return page
        done = gettext("Archived.")
        self.for_each(request, rows, lambda by, row: actions.archive_project(by, row.slug), done)
        return None

    @admin.action(description=_("Restore"))
    def restore(self, request: HttpRequest, rows: QuerySet[Project]) -> None:
        left = sum(actions.restore_project(actor_of(request), row.slug) for row in rows)
        messages.success(request, gettext("Restored."))
        if left:
            said = ngettext(
                "Memory is full, so %(count)d note stays in the archive.",
                "Memory is full, so %(count)d notes stay in the archive.",
                left,
            )
            messages.error(request, said % {"count": left})

    @admin.display(description=_("Name"), ordering="name")
    def title(self, project: Project) -> str:
        return project.label

    @admin.display(description=_("Status"), ordering="archived_at")
    def state(self, project: Project) -> str:
        use = columns.chip(_("Archived") if project.is_archived else _("In use"))
        access = columns.chip(_("Restricted"), "pinned") if project.restricted else ""
        return format_html("{}{}", use, access)

    @admin.display(description=_("Notes"))
    def size(self, project: Any) -> str:
        return columns.note_count(project.note_count, scope=project.scope_id)

    @admin.display(description=_("Last close-out"))
    def last_close(self, project: Any) -> str:
        if not (entry := project.close):
            return ""
        details = entry.text, entry.member, columns.time(entry.at), entry.commit[:10]
        return format_html("{} ({}, {}, {})", *details)
