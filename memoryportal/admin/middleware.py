"""Gives a request for the admin its actor, and URLs that stay within its workspace."""

import re
from collections.abc import Callable
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.urls import path

from memoryportal import urls
from memoryportal.admin.sites import site
from memoryportal.site.pages import enter_workspace

_ADMIN = re.compile(r"/w/([-a-zA-Z0-9_]+)/manage/")


def mount_admin(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if (found := _ADMIN.match(request.path)) and (actor := enter_workspace(request, found[1])):
            vars(request).update(actor=actor, urlconf=_urls_of(found[1]))
        return get_response(request)

    return middleware


@cache
def _urls_of(slug: str) -> type:
    """Django's admin reverses its URLs with no room for a slug, so this one is written in."""
    patterns = [path(f"w/{slug}/manage/", site.urls), *urls.urlpatterns]
    handlers = {name: view for name, view in vars(urls).items() if name.startswith("handler")}
    return type("WorkspaceUrls", (), {"urlpatterns": patterns, **handlers})
