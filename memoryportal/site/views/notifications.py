from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memoryportal.site.pages import render_page, with_excerpts
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.notifications import mark_read

SHOWN = 100


def notifications(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        mark_read(actor)
        return redirect("portal:notifications", actor.workspace.slug)
    context = {
        "notifications": with_excerpts(actor.member.notifications.all()[:SHOWN], actor.scopes)
    }
    return render_page(request, actor, "site/notifications.html", context)


def bell(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render_page(request, actor, "site/_bell_update.html", {})
