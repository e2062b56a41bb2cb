from collections.abc import Callable
from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, path

from memoryportal.site.forms import SignInForm
from memoryportal.site.pages import in_workspace
from memoryportal.site.sign_in import needs_passwords
from memoryportal.site.views import (
    account,
    consent,
    memory,
    my_data,
    notifications,
    password_reset,
    preview,
    profile,
    redirects,
    single_sign_on,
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
    ("export", "export/", my_data.export_workspace),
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
            path("login/sso/", single_sign_on.start, name="sso"),
            path("login/sso/return/", single_sign_on.come_back, name="sso_return"),
            path("login/<int:user_id>/<str:key>/", single_sign_on.by_link, name="sign_in_link"),
            path("consent/", self.admin_view(consent.consent), name="consent"),
            path("my-data/", self.admin_view(my_data.my_data), name="my_data"),
            path("my-data/download/", self.admin_view(my_data.download), name="my_download"),
            path("logout/", LogoutView.as_view(), name="logout"),
            path(
                "password/",
                self.admin_view(needs_passwords(account.change_password)),
                name="password_change",
            ),
            path("password/reset/", needs_passwords(password_reset.ask), name="password_reset"),
            path("password/reset/sent/", password_reset.sent, name="password_reset_done"),
            path(
                "password/reset/<str:uidb64>/<str:token>/",
                needs_passwords(password_reset.Choose.as_view()),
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
