from collections.abc import Callable
from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, path

from memoryportal.site.forms import SignInForm
from memoryportal.site.pages import in_workspace
from memoryportal.site.views import (
    account,
    memory,
    notifications,
    password_reset,
    preview,
    profile,
    redirects,
    tokens,
)
from memoryportal.workspaces.first_run import is_first_run

WORKSPACE_PAGES: list[tuple[str, str, Callable[..., HttpResponse]]] = [
    ("memory", "", memory.memory),
    ("new_note", "notes/new/", memory.new_note),
    ("note", "notes/<int:note_id>/", memory.note),
    ("topics", "topics/", redirects.topics),
    ("topic", "topics/<int:topic_id>/", redirects.topic),
    ("merge_topic", "topics/<int:topic_id>/merge/", redirects.topic),
    ("delete_topic", "topics/<int:topic_id>/delete/", redirects.topic),
    ("projects", "projects/", redirects.projects),
    ("members", "members/", redirects.members),
    ("limits", "settings/", redirects.limits),
    ("preview", "preview/", preview.preview),
    ("proposals", "proposals/", redirects.proposals),
    ("profile", "profile/", profile.profile),
    ("tokens", "tokens/", tokens.tokens),
    ("notifications", "notifications/", notifications.notifications),
    ("bell", "notifications/bell/", notifications.bell),
]


class PortalSite(AdminSite):
    """The pages for every member. Models are registered in `memoryportal.admin`."""

    site_title = site_header = "Memory Portal"
    login_form = SignInForm
    login_template = "site/login.html"

    def has_permission(self, request: HttpRequest) -> bool:
        """Staff and superuser mean nothing here. Each page asks for membership instead."""
        return request.user.is_active

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {"is_first_run": is_first_run}

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [
            path("", self.admin_view(account.home), name="index"),
            path("login/", self.login, name="login"),
            path("logout/", LogoutView.as_view(), name="logout"),
            path("password/", self.admin_view(account.change_password), name="password_change"),
            path("password/reset/", password_reset.ask, name="password_reset"),
            path("password/reset/sent/", password_reset.sent, name="password_reset_done"),
            path(
                "password/reset/<str:uidb64>/<str:token>/",
                password_reset.Choose.as_view(),
                name="password_reset_confirm",
            ),
            path("language/", account.choose_language, name="language"),
            path("memoryctl.pyz", tokens.download_client, name="memoryctl"),
            path("join/<str:key>/", account.join, name="join"),
            path("setup/<str:key>/", account.set_up, name="setup"),
            *(
                path(f"w/<slug:slug>/{route}", self.admin_view(in_workspace(view)), name=name)
                for name, route, view in WORKSPACE_PAGES
            ),
        ]


site = PortalSite(name="portal")
