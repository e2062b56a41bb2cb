from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from memoryportal.core.forms import number
from memoryportal.site.pages import render_page
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Notification
from memoryportal.workspaces.notifications import mark_read
from notes import sharing


def proposals(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.require_admin()
    if "accept" in request.POST:
        sharing.accept(actor, number(request.POST["accept"]))
        messages.success(request, _("Shared."))
    elif "decline" in request.POST:
        sharing.decline(actor, number(request.POST["decline"]))
        messages.success(request, _("Declined. The note stays personal."))
    else:
        mark_read(actor, kind=Notification.Kind.PROPOSAL)
        context = {"section": "memory", "proposals": sharing.proposals(actor)}
        return render_page(request, actor, "site/proposals.html", context)
    return redirect("portal:proposals", actor.workspace.slug)
