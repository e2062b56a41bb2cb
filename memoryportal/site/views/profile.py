from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from memoryportal.learning import coding
from memoryportal.site.pages import render_page
from memoryportal.workspaces.actor import Actor
from notes.models import Note


def profile(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        coding.set_switch(actor, on=request.POST.get("learn_from_coding") == "on")
        messages.success(request, _("Saved."))
        return redirect("portal:profile", actor.workspace.slug)
    personal = Note.objects.visible_to(actor).filter(scope__owner=actor.member)
    context = {
        "section": "profile",
        "personal_count": personal.filter(status__in=Note.COUNTED).count(),
        "token_count": actor.member.tokens.filter(revoked_at=None).count(),
        "hook_reads_nothing": coding.hook_reads_nothing(actor.member.user),
        "waiting_messages": coding.waiting_messages(actor.member.user),
    }
    return render_page(request, actor, "site/profile.html", context)
