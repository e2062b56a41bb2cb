"""The admin's actions on selected notes."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from memoryportal.admin.confirmations import answers, ask
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import actor_of
from notes import actions, bulk, deletion, sharing
from notes.admin.forms import ScopeForm, TopicChoiceForm
from notes.forms import require_topic, seen_versions
from notes.models import Note


def _apply(request: HttpRequest, notes: Any, name: str, change: Callable[..., object]) -> None:
    outcome = bulk.apply(actor_of(request), change, seen_versions(request.POST, notes))
    for reason in outcome.reasons():
        messages.error(request, reason)
    if outcome.changed or not outcome.refusals:
        messages.success(request, bulk.DONE[name] % {"count": len(outcome.changed)})


def _text_of(note: Note) -> str:
    return note.text


def _plain(name: str, change: Callable[..., Note], label: StrOrPromise) -> Any:
    """It asks first only if the selection reaches past the page."""

    def action(owner: PortalAdmin[Note], request: HttpRequest, notes: QuerySet[Note]) -> Any:
        if request.POST.get("select_across") == "1":
            says = partial(_all_that_match, notes)
            if page := ask(owner, request, notes, button=label, says=says, name_of=_text_of):
                return page
        return _apply(request, notes, name, change)

    action.__name__ = name
    return admin.action(description=label)(action)


def _all_that_match(notes: QuerySet[Note]) -> Iterable[str]:
    yield _("This is done to every note that matches, %(count)d in all.") % {"count": notes.count()}


@admin.action(description=gettext_lazy("Move to a topic…"))
def move(
    owner: PortalAdmin[Note], request: HttpRequest, notes: QuerySet[Note]
) -> HttpResponse | None:
    form = TopicChoiceForm(actor_of(request), answers(request))
    if page := ask(owner, request, notes, button=_("Move"), form=form, name_of=_text_of):
        return page
    require_topic(actor_of(request), topic := form.cleaned_data["topic"])
    _apply(request, notes, "move", partial(actions.file_under, topic=topic))
    return None


@admin.action(description=gettext_lazy("Move to a project or the workspace…"))
def rescope(
    owner: PortalAdmin[Note], request: HttpRequest, notes: QuerySet[Note]
) -> HttpResponse | None:
    def says() -> Iterable[str]:
        project = actor_of(request).project(form.cleaned_data["project"])
        if project:
            yield _("They will enter the runs of %(project)s only.") % {"project": project.label}
        else:
            yield _("They will enter every run.")
        if project and project.restricted:
            yield _("Only that project's members will see them.")
        else:
            yield _("Every member will see them, with their history.")

    form = ScopeForm(actor_of(request), answers(request))
    if page := ask(owner, request, notes, button=_("Move"), form=form, says=says, name_of=_text_of):
        return page
    _apply(request, notes, "move", partial(sharing.move_note, **form.cleaned_data))
    return None


@admin.action(description=gettext_lazy("Delete permanently…"))
def erase(
    owner: PortalAdmin[Note], request: HttpRequest, notes: QuerySet[Note]
) -> HttpResponse | None:
    def says() -> Iterable[str]:
        yield _("These notes go for good, with their history, quotes and retired copies.")
        yield _("Backups and Git history keep their copies.")

    button = _("Yes, delete for good")
    if page := ask(owner, request, notes, button=button, says=says, name_of=_text_of):
        return page
    _apply(request, notes, "erase", deletion.delete_permanently)
    return None


ACTIONS = [
    _plain("archive", actions.archive_note, gettext_lazy("Archive")),
    _plain("restore", actions.restore_note, gettext_lazy("Restore")),
    _plain("approve", actions.approve_note, gettext_lazy("Approve")),
    _plain("pin", actions.pin_note, gettext_lazy("Pin")),
    _plain("unpin", actions.unpin_note, gettext_lazy("Unpin")),
    _plain("confirm", actions.confirm_note, gettext_lazy("Confirm")),
    _plain("release", actions.release_note, gettext_lazy("Release unchecked")),
    move,
    rescope,
    erase,
]
