from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from memoryportal.site.pages import showing_refusals
from memoryportal.site.sign_in import admit, leading_away
from memoryportal.sso import accounts, provider
from memoryportal.workspaces import sign_in_links
from memoryportal.workspaces.models import User

ERRAND = "sso"


@never_cache
@showing_refusals
def start(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    # Linking takes a form of ours, so that no other site can begin it.
    if request.user.is_authenticated and request.method != "POST":
        return leading_away(render(request, "site/link_sso.html"))
    asked = request.GET.get("next", "")
    is_ours = asked.startswith("/") and url_has_allowed_host_and_scheme(asked, allowed_hosts=None)
    request.session[ERRAND] = {"next": asked if is_ours else "/", "linking": request.user.pk}
    return provider.send_there(request)


@never_cache
@showing_refusals
def come_back(request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    person, errand = provider.who_came_back(request), request.session.pop(ERRAND, {})
    if isinstance(request.user, User) and errand.get("linking") == request.user.pk:
        accounts.link(request.user, person)
        messages.success(request, _("Single sign-on now leads to this account."))
        return redirect("portal:index")
    destination = errand.get("next", "/")
    user = accounts.sign_in(person, invitation_key=(key := _invitation_in(destination)))
    is_new = user.last_login is None
    admit(request, user)
    # A newcomer has used the invitation already.
    return redirect("portal:index" if key and is_new and user.memberships.exists() else destination)


@never_cache
@showing_refusals
def by_link(request: HttpRequest, user_id: int, key: str) -> HttpResponse:
    """Only the button spends it, so that a chat's preview of the link does not."""
    user = sign_in_links.user_of(user_id, key)
    if request.method != "POST":
        return render(request, "site/sign_in_link.html", {"name": user.username})
    admit(request, user)
    return redirect("portal:index")


def _invitation_in(path: str) -> str:
    try:
        match = resolve(path)
    except Resolver404:
        return ""
    return str(match.kwargs["key"]) if match.url_name == "join" else ""
