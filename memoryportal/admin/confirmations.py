"""The pages between choosing an action and its being done: a form, and then a preview."""

from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.template.response import TemplateResponse
from django_stubs_ext import StrOrPromise

from memoryportal.admin.options import PortalAdmin

ROWS_NAMED = 10
ANSWERED, CONFIRMED = "answered", "confirmed"


def answers(request: HttpRequest) -> QueryDict | None:
    """The data for an action's form, once it has been filled in."""
    return request.POST if ANSWERED in request.POST else None


def ask(
    model_admin: PortalAdmin[Any],
    request: HttpRequest,
    rows: QuerySet[Any],
    *,
    button: StrOrPromise,
    says: Callable[[], Iterable[StrOrPromise]] | None = None,
    form: forms.Form | None = None,
    name_of: Callable[[Any], str] = str,
) -> TemplateResponse | None:
    """The page to show next, or None if the action may go ahead."""
    is_answered = form is None or form.is_valid()
    if is_answered and (CONFIRMED in request.POST or says is None):
        return None
    asked = set() if is_answered or not form else {*form.fields}
    passed_on = request.POST.keys() - asked - {"csrfmiddlewaretoken", "index", CONFIRMED}
    total = rows.count()
    context = model_admin.admin_site.each_context(request) | {
        "title": dict(model_admin.get_action_choices(request))[request.POST["action"]].rstrip("…"),
        "current": model_admin.key,
        "names": [name_of(row) for row in rows[:ROWS_NAMED]],
        "more": max(total - ROWS_NAMED, 0),
        "form": None if is_answered else form,
        "sentences": says() if says and is_answered else [],
        "is_last_step": is_answered or not says,
        "button": button,
        "hidden": [(name, value) for name in passed_on for value in request.POST.getlist(name)],
        "way_back": model_admin.way_back(request),
    }
    status = 400 if form and form.errors else 200
    return TemplateResponse(request, "admin/confirmation.html", context, status=status)
