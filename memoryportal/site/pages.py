"""What all pages share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from typing import Any

from django.contrib.sessions.backends.base import UpdateError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memoryportal.core.errors import Forbidden, NotFound, Refusal
from memoryportal.core.forms import show_refusal
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, MemberQuerySet
from notes.models import Note

LAST_WORKSPACE = "workspace"
IN_THE_BELL = 5
ERRORS = {
    400: gettext_lazy("The request is malformed, or its host name is not one of this portal's."),
    403: gettext_lazy("This cannot be done here."),
    404: gettext_lazy("There is nothing at this address."),
    500: gettext_lazy("Something went wrong on the server. Try again."),
}


def memberships(request: HttpRequest) -> MemberQuerySet:
    mine = Member.objects.current().filter(user=request.user.pk)
    return mine.select_related("workspace", "user").order_by("workspace__name")


def last_used(request: HttpRequest, **which: Any) -> Member | None:
    mine = memberships(request).filter(**which)
    return mine.filter(workspace__slug=request.session.get(LAST_WORKSPACE)).first() or mine.first()


def enter_workspace(request: HttpRequest, slug: str) -> Actor | None:
    """None unless the person is signed in and a member."""
    if not (member := memberships(request).filter(workspace__slug=slug).first()):
        return None
    if request.session.get(LAST_WORKSPACE) != slug:
        _remember_workspace(request, slug)
    return Actor(member)


def in_workspace(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Give the view an `Actor` for the workspace in its URL, and show what it refuses."""

    @showing_refusals
    @wraps(view)
    def page(request: HttpRequest, slug: str, **parameters: Any) -> HttpResponse:
        if not (actor := enter_workspace(request, slug)):
            return error_page(request, 404)
        return view(request, actor, **parameters)

    return page


def showing_refusals(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def page(request: HttpRequest, **parameters: Any) -> HttpResponse:
        try:
            return view(request, **parameters)
        except Refusal as refusal:
            return error_page(request, refusal.status, refusal.for_people)

    return page


def _remember_workspace(request: HttpRequest, slug: str) -> None:
    """Saved here and not after the view, where a full disk would cost the person their page."""
    request.session[LAST_WORKSPACE] = slug
    request.session.modified = False
    with suppress(UpdateError):
        request.session.save()


def render_page(
    request: HttpRequest, actor: Actor, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    return render(request, template, frame(request, actor, actor.scopes) | context, status=status)


def frame(request: HttpRequest, actor: Actor, scope_ids: Iterable[int]) -> dict[str, Any]:
    """What the bar at the top of every page shows. It quotes notes of these scopes only."""
    unread = actor.member.notifications.filter(read_at=None)
    latest = with_excerpts(unread[:IN_THE_BELL], scope_ids)
    return {
        "actor": actor,
        "workspace": actor.workspace,
        "memberships": memberships(request),
        "unread": unread.count() if len(latest) == IN_THE_BELL else len(latest),
        "latest_unread": latest,
    }


def with_excerpts(notifications: Iterable[Any], scope_ids: Iterable[int]) -> list[Any]:
    """A notification stores no text. Its note's words tell it from the others."""
    notifications = list(notifications)
    notes = Note.objects.filter(
        scope__in=scope_ids, pk__in=[n.note_id for n in notifications if n.note_id]
    )
    texts = dict(notes.values_list("pk", "text"))
    for notification in notifications:
        notification.excerpt = texts.get(notification.note_id, "")
    return notifications


def error_page(request: HttpRequest, status: int, message: str = "") -> HttpResponse:
    template = "site/_refusal.html" if getattr(request, "htmx", None) else "site/error.html"
    context = {"message": message or ERRORS[status], "status": status}
    response = HttpResponse(render_to_string(template, context), status=status)
    # Over htmx the reason appears on the page that the person is on.
    response["HX-Push-Url"], response["HX-Reswap"] = "false", "none show:none"
    return response


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_page(request, 403, _("This page is out of date. Reload it and try again."))


@contextmanager
def refusals_shown_in(form: BaseForm) -> Iterator[None]:
    """Keep what was typed, with the reason above it."""
    try:
        yield
    except (Forbidden, NotFound):
        raise
    except Refusal as refusal:
        show_refusal(form, refusal)


def status_of(form: BaseForm) -> int:
    return 400 if form.errors else 200


def public_url(request: HttpRequest) -> str:
    """The address that this person reaches the portal at, which others can probably use too."""
    return request.headers.get("Origin") or request.build_absolute_uri("/").rstrip("/")
