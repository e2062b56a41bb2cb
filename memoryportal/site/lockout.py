"""How django-axes counts guesses: by name and address together, and keeping nothing typed."""

import ipaddress
from copy import copy
from typing import Any

from axes.backends import AxesStandaloneBackend
from axes.handlers.database import AxesDatabaseHandler
from axes.handlers.proxy import AxesProxyHandler
from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from memoryportal.workspaces.models import User

# One household or office has a whole IPv6 network of this size.
IPV6_PREFIX = 64


class LockOutBackend(AxesStandaloneBackend):
    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> None:
        """Without a request the caller is code on the server, which axes would refuse."""
        if request is not None:
            super().authenticate(request, **credentials)


class CountingHandler(AxesDatabaseHandler):
    def user_login_failed(
        self, sender: Any, credentials: dict[str, Any], request: Any = None, **kwargs: Any
    ) -> None:
        """Axes would store the form, the query and two headers."""
        if request is None:
            return
        bare = copy(request)
        bare.GET = bare.POST = QueryDict()
        bare.axes_user_agent = bare.axes_http_accept = ""
        super().user_login_failed(sender, credentials, bare, **kwargs)
        request.axes_locked_out = bare.axes_locked_out


def counted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """What names nobody may be a password in the wrong box, so only a digest of it is kept."""
    name = str((credentials or {}).get("username") or "")
    if User.objects.filter(username=name).exists():
        return name
    return "#" + salted_hmac("memoryportal.sign_in", name, algorithm="sha256").hexdigest()[:16]


def counted_address(request: HttpRequest) -> str | None:
    """uvicorn has already taken it from X-Forwarded-For, if a trusted proxy sent that."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return None
    if address.version == 4:
        return str(address)
    network = ipaddress.IPv6Network((int(address), IPV6_PREFIX), strict=False)
    return str(address.ipv4_mapped or network.network_address)


def admit(request: HttpRequest, what: str) -> bool:
    """Count a request like a wrong password. Past the limit, axes answers with `locked_out`."""
    credentials = {"username": what}
    if allowed := AxesProxyHandler.is_allowed(request, credentials):
        AxesProxyHandler.user_login_failed(None, credentials, request)
    request.axes_locked_out = not allowed  # type: ignore[attr-defined]
    return allowed


def unlock(user: User) -> None:
    AxesProxyHandler.reset_attempts(username=user.username)


def locked_out(request: HttpRequest, *axes_arguments: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    response = render(request, "site/locked_out.html", {"minutes": seconds // 60}, status=429)
    response["Retry-After"] = seconds
    return response
