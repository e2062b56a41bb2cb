from django.http import HttpRequest, HttpResponse

from memoryportal.site.pages import render_page
from memoryportal.workspaces.actor import Actor
from notes.recall import recall


def preview(request: HttpRequest, actor: Actor) -> HttpResponse:
    """Looking starts no run, so it counts no note as used."""
    project = actor.project(request.GET.get("project"))
    context = {"section": "preview", "project": project, "given": recall(actor, project)}
    return render_page(request, actor, "site/preview.html", context)
