from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Outdated
from memoryportal.core.forms import number
from memoryportal.site import bulk, drawer
from memoryportal.site.address import Address
from memoryportal.site.pages import refusals_shown_in, status_of
from memoryportal.site.screen import render_screen
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Notification, User
from memoryportal.workspaces.notifications import mark_read
from notes import actions, gate
from notes.bulk import DONE
from notes.deletion import delete_permanently
from notes.forms import EditNoteForm, NewNoteForm, RestoreForm, seen_version
from notes.models import Note, Status
from notes.permissions import get_note
from notes.recall import search


def memory(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method != "POST":
        if request.GET.get("status") == Status.STALE:
            mark_read(actor, kind=Notification.Kind.STALE)
        return render_screen(request, actor, {})
    if choice := request.POST.get("metrics"):
        User.objects.filter(pk=actor.member.user_id).update(hide_metrics=choice == "hide")
    else:
        bulk.perform(request, actor, request.POST.get("action", ""), _selection(request, actor))
    return redirect(str(Address.of(request, actor)))


def _selection(request: HttpRequest, actor: Actor) -> list[int]:
    if "all_that_match" not in request.POST:
        return [number(word) for word in " ".join(request.POST.getlist("note")).split()][
            : limits.BULK_NOTES
        ]
    managed = [pk for pk in actor.scopes if actor.manages(pk)]
    own = set(Note.objects.filter(scope__in=managed).values_list("pk", flat=True))
    return [pk for pk in search.find(actor, Address.of(request, actor).filters) if pk in own]


def new_note(request: HttpRequest, actor: Actor) -> HttpResponse:
    address = Address.of(request, actor)
    form = NewNoteForm(actor, request.POST or None, initial={"topic": address.filters.topic})
    if form.is_valid():
        with refusals_shown_in(form):
            decision = gate.submit(actor, form.draft())
            merged = decision.outcome == gate.Outcome.MERGED
            said = _("Memory already had this note. It is pinned.") if merged else _("Note added.")
            messages.success(request, " ".join([said, *decision.notices]))
            return redirect(str(address))
    return render_screen(request, actor, {"new_form": form}, status_of(form))


def note(request: HttpRequest, actor: Actor, note_id: int) -> HttpResponse:
    address, action = Address.of(request, actor), request.POST.get("action", "")
    current, version = get_note(actor, note_id), seen_version(request.POST, note_id)
    form = EditNoteForm(actor, current, request.POST if action == "edit" else None)
    restore_form = RestoreForm(request.POST if action == "renew" else None, auto_id="renew_%s")
    status = 200
    try:
        if restore_form.is_valid():
            actions.restore_note(actor, note_id, **restore_form.cleaned_data, version=version)
            messages.success(request, DONE["restore"] % {"count": 1})
            return redirect(address.of_note(note_id))
        if form.is_valid():
            with refusals_shown_in(form):
                actions.edit_note(actor, note_id, actions.Edit(**form.changes()))
                messages.success(request, _("Note saved."))
                return redirect(address.of_note(note_id))
        elif action == "delete":
            delete_permanently(actor, note_id, version=version)
            messages.success(request, _("The note has been deleted permanently."))
            return redirect(str(address))
        elif request.method == "POST" and action not in ("edit", "renew"):
            return redirect(address.of_note(drawer.perform(request, actor, note_id, action)))
    except Outdated as refusal:
        messages.error(request, str(bulk.CHANGED))
        status = refusal.status

    mark_read(actor, note_id=note_id)
    context = drawer.context(actor, current) | {"edit_form": form, "restore_form": restore_form}
    return render_screen(
        request, actor, context, max(status, *map(status_of, (form, restore_form)))
    )
