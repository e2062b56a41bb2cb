from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IS_POPUP_VAR, TO_FIELD_VAR
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from memoryportal.background import health
from memoryportal.core.errors import Refusal
from memoryportal.site import pages
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member

MENU = {
    "notes_note": gettext_lazy("Notes"),
    "topics_topic": gettext_lazy("Topics"),
    "conflicts_conflict": gettext_lazy("Conflicts"),
    "conflicts_doubt": gettext_lazy("Possible contradictions"),
    "notes_proposal": gettext_lazy("Proposals"),
    "notes_noteevent": gettext_lazy("Activity"),
    "notes_run": gettext_lazy("Runs"),
    "workspaces_project": gettext_lazy("Projects"),
    "workspaces_member": gettext_lazy("Members"),
    "workspaces_invitation": gettext_lazy("Invitations"),
    "workspaces_token": gettext_lazy("Tokens"),
    "pull_requests_inlet": gettext_lazy("Pull requests"),
    "webhooks_webhook": gettext_lazy("Webhooks"),
    "background_job": gettext_lazy("Failed jobs"),
    "workspaces_workspace": gettext_lazy("Settings"),
}
# The lists whose rows wait for a person, the most pressing first.
REVIEWED = (
    "conflicts_conflict",
    "notes_proposal",
    "conflicts_doubt",
    "notes_note",
    "background_job",
)


def actor_of(request: HttpRequest) -> Actor:
    """`mount_admin` has put it there."""
    actor: Actor = vars(request)["actor"]
    return actor


class WorkspaceAdminSite(admin.AdminSite):
    """For the admins of the workspace in the URL. Staff and superuser mean nothing here."""

    def __init__(self) -> None:
        super().__init__(name="admin")
        self.disable_action("delete_selected")
        self.empty_value_display = ""

    def has_permission(self, request: HttpRequest) -> bool:
        return "actor" in vars(request) and actor_of(request).is_admin

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if "actor" not in vars(request):
                return pages.error_page(request, 404)
            if {IS_POPUP_VAR, TO_FIELD_VAR} & {*request.GET, *request.POST}:
                return pages.error_page(request, 400)
            try:
                actor_of(request).require_admin()
                return view(request, *args, **kwargs)
            except Refusal as refusal:
                return pages.error_page(request, refusal.status, refusal.for_people)

        return guarded

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Without Django's own sign-in, autocomplete and shortcut to any row."""
        return [
            path("", self.admin_view(self.index), name="index"),
            path("jsi18n/", self.admin_view(self.i18n_javascript), name="jsi18n"),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(each.urls))
                for model, each in self._registry.items()
            ),
        ]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        menu = [(name, label, reverse(f"admin:{name}_changelist")) for name, label in MENU.items()]
        actor = actor_of(request)
        return pages.frame(request, actor, actor.shared_scopes) | {
            "section": "admin",
            "menu": [("index", _("Review"), reverse("admin:index")), *menu],
            "shown_at": timezone.now().isoformat(),
        }

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        """The review queue."""
        admins: dict[str, Any] = {
            getattr(each, "key", ""): each for each in self._registry.values()
        }
        context = self.each_context(request) | {
            "title": _("Review"),
            "current": "index",
            "queues": [queue for name in REVIEWED if (queue := admins[name].queue(request))],
            "model": health.model_status(),
            "managed": actor_of(request).shared_scopes,
        }
        return TemplateResponse(request, "admin/index.html", context)

    def choose_workspace(self, request: HttpRequest) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        if not (member := pages.last_used(request, role=Member.Role.ADMIN)):
            return pages.error_page(request, 403, _("You are an admin of no workspace."))
        return redirect("manage:index", member.workspace.slug)


site = WorkspaceAdminSite()
