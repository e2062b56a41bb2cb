"""The ways to sign in that the operator has switched on."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from memoryportal.site.pages import error_page
from memoryportal.workspaces.models import User


class PasswordSwitchBackend:
    """Without `get_user`, so that Django never takes it for the backend of a session."""

    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> None:
        if not settings.USES_PASSWORDS:
            raise PermissionDenied


def needs_passwords(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def page(request: HttpRequest, **parameters: Any) -> Any:
        if not settings.USES_PASSWORDS:
            return error_page(request, 404, _("This portal uses no passwords."))
        return view(request, **parameters)

    return page


def context(request: HttpRequest) -> dict[str, Any]:
    return {
        "uses_passwords": settings.USES_PASSWORDS,
        "sso_host": urlsplit(settings.OIDC_ISSUER).hostname,
    }


def admit(request: HttpRequest, user: User) -> None:
    """For someone who has proved who they are in another way than by their password."""
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def leading_away(response: HttpResponse) -> HttpResponse:
    """Its form is answered with a redirect to another site, which the usual policy would block."""
    vars(response)["leads_away"] = True
    return response
