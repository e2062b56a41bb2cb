"""The base of every model's admin. It opens no way past the scopes or the actions."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import ChangeList
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from memoryportal.admin import search
from memoryportal.admin.forms import AdminForm
from memoryportal.admin.sites import MENU, actor_of
from memoryportal.core.errors import Invalid, NotFound, Refusal
from memoryportal.core.forms import number
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Change

M = TypeVar("M", bound=Model)
T = TypeVar("T")
IN_THE_QUEUE = 5


class Queue(NamedTuple):
    """One part of the review queue."""

    title: StrOrPromise
    total: int
    rows: Sequence[Any]
    card: str
    url: str


class ForgivingPaginator(Paginator[Any]):
    def page(self, number: int | str) -> Page[Any]:
        """After an action has emptied the last page, the one before it."""
        return super().page(max(1, min(int(number), self.num_pages)))


class Rows(ChangeList):
    model_admin: "PortalAdmin[Any]"

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        self.model_admin.complete(actor_of(request), list(self.result_list))


class PortalAdmin(admin.ModelAdmin[M]):
    """A subclass says what an actor may see, in `visible`. Its form and actions call ours."""

    form = AdminForm
    add_form: type[AdminForm] | None = None
    # Which of Django's pages it has.
    pages: tuple[str, ...] = ("changelist", "change", "history")
    # A template that shows one row with its buttons, on its page and in the review queue.
    card = ""
    introduction: StrOrPromise = ""
    # The query that lifts its list's default filter, so that an action finds any row.
    all_rows = ""

    # What a search for "#12" looks at.
    id_field = "pk"

    ordering = ["-pk"]
    list_per_page = 50
    list_max_show_all = 0
    paginator = ForgivingPaginator
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def visible(self, actor: Actor) -> QuerySet[M]:
        raise NotImplementedError

    def complete(self, actor: Actor, rows: list[M]) -> None:
        """Add what a page of rows shows besides its fields, in a fixed number of queries."""

    def notes_shown(self, row: M) -> Iterable[Any]:
        """Those whose versions an action on this row must name."""
        return ()

    def buttons(self, row: M) -> Iterable[str]:
        """The actions that fit a row, for its own page."""
        return ()

    def history_of(self, row: M) -> tuple[type[Model], dict[str, str]]:
        """The list that holds a row's history, and its filter for that row."""
        return Change, {"row": f"{row._meta.label_lower}:{row.pk}"}

    def in_queue(
        self, rows: QuerySet[M], title: StrOrPromise = "", query: str = ""
    ) -> Queue | None:
        if not (total := rows.count()):
            return None
        first = list(rows.order_by("pk")[:IN_THE_QUEUE])
        return Queue(title or MENU[self.key], total, first, self.card, self.url + query)

    @property
    def key(self) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}"

    @property
    def url(self) -> str:
        return reverse(f"admin:{self.key}_changelist")

    # Reading

    def get_urls(self) -> list[URLPattern]:
        names = {f"{self.key}_{page}" for page in (*self.pages, *["add"] * bool(self.add_form))}
        return [pattern for pattern in super().get_urls() if pattern.name in names]

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return self.visible(actor_of(request)).order_by(*self.get_ordering(request))

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> M:
        if not (row := self.get_queryset(request).filter(pk=number(object_id)).first()):
            raise NotFound(_("There is nothing at this address."))
        self.complete(actor_of(request), [row])
        return row

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Any other field in the query string could be used to probe what is not shown."""
        return lookup in {getattr(each, "parameter_name", "") for each in self.list_filter}

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        return search.containing(queryset, self.search_fields, search_term, self.id_field), False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return Rows

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if not all(map(number, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            raise Invalid(_("This page is out of date. Reload it and try again."))
        context = {"title": MENU.get(self.key), "current": self.key, **(extra_context or {})}
        return super().changelist_view(request, context)

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        model, chosen = self.history_of(row := self.get_object(request, object_id))
        query = request.GET.copy()
        for name, value in chosen.items():
            query[name] = value
        request.GET = query  # type: ignore[assignment]
        context = {
            "title": _("History: %s") % _name_of(row),
            "current": self.key,
            "is_history": True,
        }
        return self.admin_site.get_model_admin(model).changelist_view(request, context)

    # Rights. The site has let only an admin in, and the actions check again.

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return actor_of(request).is_admin

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request) and self.add_form is not None

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return self.has_view_permission(request) and self.form is not AdminForm

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        """Django's deletion would cascade, and list hidden rows. Ours are actions."""
        return False

    # Forms

    def get_form(
        self, request: HttpRequest, obj: M | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        return partial(self._form_class(request, obj), actor_of(request), refusal=_refusal(request))

    def get_fields(self, request: HttpRequest, obj: M | None = None) -> list[Any]:
        editable = self.get_form(request, obj)(instance=obj).fields
        return [*editable, *self.get_readonly_fields(request, obj)]

    def get_readonly_fields(self, request: HttpRequest, obj: M | None = None) -> list[str]:
        return list(self.readonly_fields) if obj else []

    def _form_class(self, request: HttpRequest, row: M | None) -> Any:
        if row is None:
            return self.add_form
        return self.form if self.has_change_permission(request, row) else _blank_form(self.model)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refusal as refusal:
            if request.method != "POST":
                raise
            # All is rolled back. The second time, the form shows why around what was typed.
            vars(request)["refusal"] = refusal
            actor_of(request).workspace.refresh_from_db()
            return super().changeform_view(request, *args, **kwargs)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context |= {"current": self.key, "list_url": self.url, "model_admin": self}
        context["managed"] = actor_of(request).shared_scopes
        context["title"] = capfirst(context["title"])
        if row := context["original"]:
            labels = dict(self.get_action_choices(request))
            context["title"] = context.get("heading") or _name_of(row)
            context["buttons"] = [(name, labels[name]) for name in self.buttons(row)]
            context["seen"] = self._versions(row)
        response = super().render_change_form(request, context, *args, **kwargs)
        response.status_code = 400 if context["errors"] else 200
        return response

    def save_model(self, request: HttpRequest, obj: M, form: Any, change: bool) -> None:
        """`AdminForm.save` has called the action."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """Likewise."""

    def log_addition(self, request: HttpRequest, obj: M, message: Any) -> Any:
        """The actions write the history. Django's log would be a second copy, without scopes."""

    log_change = log_addition

    def response_add(
        self, request: HttpRequest, obj: M, post_url_continue: str | None = None
    ) -> HttpResponse:
        return self.response_change(request, obj)

    def response_change(self, request: HttpRequest, obj: M) -> HttpResponse:
        messages.success(request, _("Saved."))
        return self.response_post_save_change(request, obj)

    # Actions

    def action_checkbox(self, obj: M) -> SafeString:
        box = super().action_checkbox(obj)
        return format_html('<label class="check">{}</label>{}', box, self._versions(obj))

    def _versions(self, row: M) -> str:
        field = '<input type="hidden" name="version-{}" value="{}">'
        return format_html_join("", field, ((n.pk, n.version) for n in self.notes_shown(row)))

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            response = super().response_action(request, *args, **kwargs)
        except Refusal as refusal:
            messages.error(request, refusal.for_people)
            response = None
        if isinstance(response, TemplateResponse):
            return response
        return HttpResponseRedirect(self.way_back(request))

    def way_back(self, request: HttpRequest) -> str:
        """To the page with the button, which may be the review queue."""
        asked = request.POST.get("next") or request.GET.get("next", "")
        is_ours = asked.startswith(reverse("admin:index")) and asked.isprintable()
        return asked if is_ours else request.get_full_path()

    def for_each(
        self,
        request: HttpRequest,
        rows: Iterable[T],
        change: Callable[[Actor, T], object],
        done: str,
    ) -> None:
        """One refusal does not stop the others."""
        refused = []
        for row in (rows := list(rows)):
            try:
                change(actor_of(request), row)
            except Refusal as refusal:
                refused.append(f"{row}: {refusal.for_people}")
        if not rows:
            messages.error(request, _("Somebody else has dealt with this already."))
        for reason in refused[:IN_THE_QUEUE]:
            messages.error(request, reason)
        if len(refused) < len(rows):
            messages.success(request, done)


def _name_of(row: Model) -> str:
    return getattr(row, "label", "") or str(row)


def _refusal(request: HttpRequest) -> Refusal | None:
    return vars(request).get("refusal")


def _blank_form(model: type[Model]) -> Any:
    return modelform_factory(model, AdminForm, fields=[])
