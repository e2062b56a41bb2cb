from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from memoryportal.client import bundle
from memoryportal.core.forms import number
from memoryportal.site.forms import TokenForm
from memoryportal.site.pages import public_url, refusals_shown_in, render_page, status_of
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Token
from memoryportal.workspaces.tokens import issue_token, revoke_token

CLIENTS = [("claude", "Claude Code"), ("codex", "Codex"), ("cursor", "Cursor")]


def tokens(request: HttpRequest, actor: Actor) -> HttpResponse:
    if "revoke" in request.POST:
        revoke_token(actor, number(request.POST["revoke"]))
        messages.success(request, _("The token has been revoked."))
        return redirect("portal:tokens", actor.workspace.slug)

    form, secret = TokenForm(actor, request.POST or None), ""
    if form.is_valid():
        with refusals_shown_in(form):
            # Shown in this answer, without a redirect: the session must not hold it either.
            secret = issue_token(actor, **form.cleaned_data)
            form = TokenForm(actor)
    context = {
        "section": "tokens",
        "form": form,
        "secret": secret,
        "is_for_agents": request.POST.get("kind") == Token.Kind.AGENT,
        "clients": CLIENTS,
        "portal_url": public_url(request),
        "tokens": actor.member.tokens.filter(revoked_at=None)
        .select_related("project")
        .order_by("-pk"),
    }
    return render_page(request, actor, "site/tokens.html", context, status_of(form))


def download_client(request: HttpRequest) -> HttpResponse:
    """memoryctl as one file. It holds nothing of this portal's, so anyone may have it."""
    disposition = {"Content-Disposition": 'attachment; filename="memoryctl.pyz"'}
    return HttpResponse(bundle.build(), "application/octet-stream", headers=disposition)
