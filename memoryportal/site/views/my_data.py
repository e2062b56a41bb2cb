from typing import Any

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from memoryportal.personal_data import downloads, erasure
from memoryportal.site import lockout
from memoryportal.site.forms import EraseForm
from memoryportal.site.pages import refusals_shown_in, status_of
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import User


def my_data(request: HttpRequest) -> HttpResponse:
    """Outside any workspace, so that someone who was removed still has it."""
    assert isinstance(request.user, User)
    form = EraseForm(request.user, request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            closes = form.cleaned_data["close_account"]
            erasure.erase_own(User.objects.get(pk=request.user.pk), close_account=closes)
            lockout.unlock(request.user)  # its count of wrong passwords holds their name
            if closes:
                logout(request)
            messages.success(request, _("Your data has been erased."))
            return redirect("portal:login" if closes else "portal:index")
    return render(request, "site/my_data.html", {"form": form}, status=status_of(form))


def download(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    return _file("my-data.json", downloads.of_person(request.user))


def export_workspace(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _file(f"{actor.workspace.slug}.json", downloads.of_workspace(actor))


def _file(name: str, content: dict[str, Any]) -> HttpResponse:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return JsonResponse(
        content, json_dumps_params={"ensure_ascii": False, "indent": 1}, headers=disposition
    )
