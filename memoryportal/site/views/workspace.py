"""Workspace settings, for admins."""

from django.contrib import messages
from django.db.models import Count, Q
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from memoryportal.core.forms import number
from memoryportal.projects import queries
from memoryportal.projects.actions import edit_card
from memoryportal.projects.forms import CardForm, ProjectForm
from memoryportal.projects.models import Card
from memoryportal.site.pages import public_url, refusals_shown_in, render_page, status_of
from memoryportal.workspaces import administration, invitations
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.forms import InvitationForm, SettingsForm
from memoryportal.workspaces.models import Workspace
from notes.models import Status


def limits(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.require_admin()
    # On a copy, since a form writes even refused values into its instance.
    form = SettingsForm(request.POST or None, instance=Workspace.objects.get(pk=actor.workspace.pk))
    if form.is_valid():
        with refusals_shown_in(form):
            values = form.edits()
            name = values.pop("name", actor.workspace.name)
            administration.change_settings(actor, name=name, values=values)
            messages.success(request, _("Saved."))
            return redirect("portal:limits", actor.workspace.slug)
    context = {"section": "settings", "tab": "limits", "form": form}
    return render_page(request, actor, "site/settings/limits.html", context, status_of(form))


def projects(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.require_admin()
    cards = queries.cards(actor)
    card_forms = {card.project.slug: _card_form(request, card) for card in cards}
    form: BaseForm
    if slug := request.POST.get("card"):
        form, new_project = card_forms[queries.get_project(actor, slug).slug], ProjectForm()
        if form.is_valid():
            with refusals_shown_in(form):
                edit_card(actor, slug, **form.cleaned_data)
                messages.success(request, _("Saved."))
                return redirect("portal:projects", actor.workspace.slug)
    else:
        form = new_project = ProjectForm(request.POST or None)
        if form.is_valid():
            with refusals_shown_in(form):
                administration.add_project(actor, form.cleaned_data["slug"])
                messages.success(request, _("Project added."))
                return redirect("portal:projects", actor.workspace.slug)
    visible = Q(scopes__in=list(actor.scopes), scopes__notes__status=Status.ACTIVE)
    counted = actor.workspace.projects.annotate(note_count=Count("scopes__notes", filter=visible))
    counts, latest = dict(counted.values_list("slug", "note_count")), queries.last_closes(actor)
    rows = [
        {
            "card": card,
            "form": card_forms[card.project.slug],
            "note_count": counts[card.project.slug],
            "last_close": latest.get(card.project_id),
        }
        for card in cards
    ]
    context = {"section": "settings", "tab": "projects", "form": new_project, "projects": rows}
    return render_page(request, actor, "site/settings/projects.html", context, status_of(form))


def _card_form(request: HttpRequest, card: Card) -> CardForm:
    return CardForm(
        request.POST if request.POST.get("card") == card.project.slug else None,
        initial={"repository": card.repository, "purpose": card.purpose},
        auto_id=f"card_{card.project_id}_%s",
    )


def members(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.require_admin()
    if request.POST.keys() & {"promote", "demote", "remove", "withdraw"}:
        return _change_members(request, actor)
    form, link = InvitationForm(request.POST or None), ""
    if form.is_valid():
        with refusals_shown_in(form):
            key = invitations.invite(actor, **form.cleaned_data)
            form, link = InvitationForm(), public_url(request) + reverse("portal:join", args=[key])
    current = actor.workspace.members.filter(removed_at=None).select_related("user")
    context = {
        "section": "settings",
        "tab": "members",
        "form": form,
        "link": link,
        "members": current.order_by("user__username"),
        "invitations": invitations.waiting(actor),
    }
    return render_page(request, actor, "site/settings/members.html", context, status_of(form))


def _change_members(request: HttpRequest, actor: Actor) -> HttpResponse:
    posted = {name: number(request.POST.get(name, "")) for name in request.POST}
    if "withdraw" in posted:
        invitations.withdraw(actor, posted["withdraw"])
    elif "remove" in posted:
        administration.remove_member(actor, posted["remove"])
    else:
        member_id = posted.get("promote") or posted.get("demote", 0)
        administration.set_role(actor, member_id, admin="promote" in posted)
    messages.success(request, _("Saved."))
    if actor.member.pk in (posted.get("remove"), posted.get("demote")):
        return redirect("portal:index")
    return redirect("portal:members", actor.workspace.slug)
