"""The Memory screen: the list, and the drawer over it. Its whole state is in the URL."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from conflicts.resolution import open_conflicts
from memoryportal.background import health
from memoryportal.core.errors import Forbidden, Invalid, NotFound, Refusal
from memoryportal.site import drawer
from memoryportal.site.forms import EditNoteForm, FilterForm, NewNoteForm
from memoryportal.site.pages import refusals_shown_in, render_page, status_of
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.notifications import mark_read
from notes import actions, display, gate, search
from notes.access import get_note
from notes.deletion import delete_permanently
from notes.drafts import Draft
from notes.models import Note, Status

PAGE_SIZE = 50


def memory(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        _approve_chosen(request, actor)
        return _back_to(request, actor)
    return _screen(request, actor, {})


def new_note(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = NewNoteForm(actor, request.POST or None)
    if form.is_valid():
        with refusals_shown_in(form):
            values = dict(form.cleaned_data)
            scope, project = values.pop("place")
            decision = gate.submit(actor, Draft(scope=scope, project=project, **values))
            merged = decision.outcome == gate.Outcome.MERGED
            said = _("Memory already had this note. It is pinned.") if merged else _("Note added.")
            messages.success(request, " ".join([said, *decision.notices]))
            return _back_to(request, actor)
    return _screen(request, actor, {"new_form": form}, status_of(form))


def note(request: HttpRequest, actor: Actor, note_id: int) -> HttpResponse:
    action = request.POST.get("action", "")
    form = EditNoteForm(actor, get_note(actor, note_id), request.POST if action == "edit" else None)
    if action == "edit":
        if form.is_valid():
            with refusals_shown_in(form):
                actions.edit_note(actor, note_id, actions.Edit(**form.changes()))
                messages.success(request, _("Note saved."))
                return _back_to(request, actor, note_id)
        form.catch_up()
    elif action == "delete":
        delete_permanently(actor, note_id)
        messages.success(request, _("The note has been deleted permanently."))
        return _back_to(request, actor)
    elif request.method == "POST":
        messages.success(request, drawer.perform(actor, note_id, action, request.POST))
        return _back_to(request, actor, note_id)

    mark_read(actor, note_id=note_id)
    context = drawer.context(actor, note_id) | {"edit_form": form}
    return _screen(request, actor, context, status_of(form))


def _screen(
    request: HttpRequest, actor: Actor, drawer_context: dict[str, Any], status: int = 200
) -> HttpResponse:
    filters = FilterForm(actor, request.GET)
    chosen = filters.chosen()
    try:
        found = search.find(actor, search.Filters(**{"status": search.CURRENT, **chosen}))
    except Invalid:  # a topic or project in an old link
        found = []
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    items = display.show_many(actor, page)
    managed = {pk for pk in actor.scopes if actor.manages(pk)}
    to_decide = open_conflicts(actor).filter(new_note__scope__in=managed)
    visible = Note.objects.visible_to(actor)
    context = {
        "section": "memory",
        "filters": filters,
        "chosen": chosen,
        "filter_count": len(chosen.keys() - {"q"}),
        "filter_query": urlencode(chosen),
        "state": _state(request, chosen),
        "page": page,
        "items": items,
        "managed": managed,
        "approvable": any(item.note.scope_id in managed for item in items),
        "conflict_count": to_decide.count(),
        "first_conflict": to_decide.last(),
        "checking_count": visible.filter(status=Status.CHECKING).count(),
        "model": health.model_status(),
        "is_empty": not found and not visible.exists(),
    }
    in_place = request.headers.get("HX-Request") == "true"
    template = "site/memory/_update.html" if in_place else "site/memory/page.html"
    return render_page(request, actor, template, context | drawer_context, status)


def _state(request: HttpRequest, chosen: dict[str, str]) -> str:
    """The query string that keeps the list as it is."""
    page = request.GET.get("page", "")
    query = urlencode(chosen | ({"page": page} if page.isdecimal() else {}))
    return f"?{query}" if query else ""


def _back_to(request: HttpRequest, actor: Actor, note_id: int | None = None) -> HttpResponse:
    slug = actor.workspace.slug
    url = reverse("portal:memory", args=[slug])
    if note_id:
        url = reverse("portal:note", args=[slug, note_id])
    return redirect(url + _state(request, FilterForm(actor, request.GET).chosen()))


def _approve_chosen(request: HttpRequest, actor: Actor) -> None:
    approved = 0
    try:
        for value in request.POST.getlist("note"):
            actions.approve_note(actor, drawer.number(value))
            approved += 1
    except (Forbidden, NotFound):
        raise
    except Refusal as refusal:
        messages.error(request, refusal.message)
    said = ngettext("%(count)d note approved.", "%(count)d notes approved.", approved)
    messages.success(request, said % {"count": approved})
