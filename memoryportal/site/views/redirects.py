"""The addresses that these pages had before they were in the admin."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from memoryportal.workspaces.actor import Actor


def topics(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _to(request, actor, "topics_topic_changelist")


def topic(request: HttpRequest, actor: Actor, topic_id: int) -> HttpResponse:
    return _to(request, actor, "topics_topic_change", topic_id)


def projects(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _to(request, actor, "workspaces_project_changelist")


def members(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _to(request, actor, "workspaces_member_changelist")


def limits(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _to(request, actor, "workspaces_workspace_changelist")


def proposals(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _to(request, actor, "notes_proposal_changelist")


def _to(request: HttpRequest, actor: Actor, page: str, *arguments: int) -> HttpResponse:
    actor.require_admin()
    if request.method == "POST":
        messages.error(request, _("That page has moved here, and nothing was changed."))
    return redirect(f"manage:{page}", actor.workspace.slug, *arguments)
