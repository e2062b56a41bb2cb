from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns, filters, search
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import actor_of, site
from memoryportal.core.text import mended
from memoryportal.workspaces.actor import Actor
from notes.admin.notes import NoteAdmin
from notes.models import Note, Run
from notes.recall.explanations import Fate, explain, ids_given


def _projects(actor: Actor) -> filters.Options:
    named = {each.pk: (each.label, Q(project=each.pk)) for each in actor.all_projects}
    return {"none": (_("No project"), Q(project=None)), **named}


@admin.register(Run, site=site)
class RunAdmin(PortalAdmin[Run]):
    pages = ("changelist", "change")
    introduction = _("Open a run to see which shared notes it got, which it did not, and why.")
    actions = None
    list_display = ["name", "started", "starter", "client", "project_name", "mode"]
    list_filter = [
        filters.by_member(),
        filters.filter_by("project", _("Project"), _projects),
        filters.by_choice("mode", _("Mode"), Run.Mode.choices),
        filters.by_date("started_at", _("Started")),
    ]
    search_fields = ["client", "member__user__username"]

    def visible(self, actor: Actor) -> QuerySet[Run]:
        seen = Q(project=None) | Q(project__in=actor.all_projects)
        runs = Run.objects.filter(seen, member__workspace=actor.workspace)
        runs = runs.defer("full_ids", "indexed_ids", "withdrawn_ids")
        return runs.prefetch_related("member__user", "project")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        run, query = self.get_object(request, object_id), mended(request.GET.get("q", ""))
        shared = Note.objects.filter(scope__in=actor_of(request).shared_scopes)
        found = search.containing(shared, list(NoteAdmin.search_fields), query)
        given = ids_given(run)
        by_fate: dict[str, list[int]] = {"": [], **{fate: [] for fate in Fate}}
        for note_id in sorted(found.values_list("pk", flat=True), reverse=True):
            by_fate[""].append(note_id)
            by_fate[given.get(note_id, Fate.LEFT_OUT)].append(note_id)

        chosen = asked if (asked := request.GET.get("fate", "")) in by_fate else ""
        page = Paginator(by_fate[chosen], self.list_per_page).get_page(request.GET.get("p"))
        notes = Note.objects.filter(pk__in=page).order_by("-pk").prefetch_related("scope__project")
        context = self.admin_site.each_context(request) | {
            "title": str(run),
            "current": self.key,
            "run": run,
            "query": query,
            "chosen": chosen,
            "tabs": [
                (key, label, len(by_fate[key])) for key, label in [("", _("All")), *Fate.choices]
            ],
            "page": page,
            "rows": explain(run, list(notes)),
        }
        return TemplateResponse(request, "admin/run.html", context)

    @admin.display(description=_("Run"), ordering="pk")
    def name(self, run: Run) -> str:
        return str(run)

    @admin.display(description=_("Started"), ordering="started_at")
    def started(self, run: Run) -> str:
        return columns.time(run.started_at)

    @admin.display(description=_("Member"), ordering="member__user__username")
    def starter(self, run: Run) -> str:
        return str(run.member)

    @admin.display(description=_("Project"), ordering="project__slug")
    def project_name(self, run: Run) -> str:
        return run.project.label if run.project else ""
