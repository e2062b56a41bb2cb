from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from memoryportal.learning import consent
from memoryportal.pull_requests.actions import hosts_of, name_account
from memoryportal.site.forms import EmailForm
from memoryportal.site.pages import render_page, status_of
from memoryportal.workspaces.actions import set_email
from memoryportal.workspaces.actor import Actor
from notes.models import Note


def profile(request: HttpRequest, actor: Actor) -> HttpResponse:
    user = actor.member.user
    form = EmailForm(
        request.POST if "email" in request.POST else None, initial={"email": user.email}
    )
    if form.is_valid() or "learn_from_coding" in request.POST:
        if form.is_valid():
            set_email(user, form.cleaned_data["email"])
        else:
            consent.set_switch(actor, on=request.POST["learn_from_coding"] == "on")
        messages.success(request, _("Saved."))
        return redirect("portal:profile", actor.workspace.slug)
    if "host" in request.POST:
        name_account(actor, request.POST["host"], request.POST.get("login", ""))
        messages.success(request, _("Saved."))
        return redirect("portal:profile", actor.workspace.slug)
    logins = dict(actor.member.accounts.values_list("host", "login"))
    personal = Note.objects.visible_to(actor).filter(scope__owner=actor.member)
    context = {
        "form": form,
        "accounts": [(host, logins.get(host, "")) for host in hosts_of(actor)],
        "is_linked": user.identities.exists(),
        "personal_count": personal.filter(status__in=Note.COUNTED).count(),
        "token_count": actor.member.tokens.filter(revoked_at=None).count(),
        "hook_reads_nothing": consent.hook_reads_nothing(user),
        "waiting_messages": consent.waiting_messages(user),
    }
    return render_page(request, actor, "site/profile.html", context, status_of(form))
