from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from memoryportal.oauth import grants
from memoryportal.site.forms import ConsentForm
from memoryportal.site.pages import memberships, showing_refusals, status_of
from memoryportal.site.sign_in import leading_away
from memoryportal.workspaces.actor import Actor


@showing_refusals
def consent(request: HttpRequest) -> HttpResponse:
    sealed = request.GET.get("request", "")
    client, asked = grants.unseal(sealed)
    form = ConsentForm(list(map(Actor, memberships(request))), request.POST or None)

    def answer(**outcome: str) -> HttpResponse:
        state = {} if asked["state"] is None else {"state": asked["state"]}
        query = urlencode({**outcome, **state, "iss": settings.BASE_URL})
        address = f"{asked['redirect_uri']}{'&' if '?' in asked['redirect_uri'] else '?'}{query}"
        # Django's own redirect would refuse an app's scheme.
        return HttpResponse(status=302, headers={"Location": address})

    if "deny" in request.POST:
        return answer(error="access_denied")
    if form.is_valid():
        actor, project = form.cleaned_data["place"]
        read_only = form.cleaned_data["read_only"]
        return answer(code=grants.consent(actor, sealed, project=project, read_only=read_only))
    back = urlsplit(asked["redirect_uri"])
    destination = back.hostname if back.scheme.startswith("http") else f"{back.scheme}://"
    context = {"form": form, "name": client.name, "destination": destination}
    return leading_away(render(request, "site/consent.html", context, status=status_of(form)))
