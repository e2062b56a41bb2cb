from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from conflicts import actions
from conflicts.forms import DecisionForm
from conflicts.models import Conflict, Doubt, Keep
from memoryportal.admin import columns, filters
from memoryportal.admin.confirmations import ask
from memoryportal.admin.options import PortalAdmin, Queue
from memoryportal.admin.sites import actor_of, site
from memoryportal.core.errors import Refusal
from memoryportal.workspaces.actor import Actor
from notes.forms import seen_versions
from notes.models import Note

STATES = {
    "open": (_("Open"), Q(closed_at=None)),
    "closed": (_("Closed"), ~Q(closed_at=None)),
    "all": (_("Any status"), Q()),
}


@admin.register(Conflict, site=site)
class ConflictAdmin(PortalAdmin[Conflict]):
    pages = ("changelist", "change")
    card = "admin/cards/conflict.html"
    introduction = _("A note that contradicts a pinned note enters no run until a person decides.")
    actions = ["keep_pinned", "keep_new", "keep_both"]
    list_display = ["new_words", "pinned_words", "outcome", "raised"]
    list_filter = [
        filters.filter_by("state", _("Status"), STATES, default="open"),
        filters.by_scope("new_note__scope"),
        filters.by_date("raised_at", _("Raised")),
    ]
    search_fields = ["new_note__folded", "pinned_note__folded"]

    def visible(self, actor: Actor) -> QuerySet[Conflict]:
        shared = actor.shared_scopes
        conflicts = Conflict.objects.filter(
            new_note__scope__in=shared, pinned_note__scope__in=shared
        )
        return conflicts.side_by_side().prefetch_related("decided_by__user")

    def queue(self, request: HttpRequest) -> Queue | None:
        return self.in_queue(self.visible(actor_of(request)).filter(closed_at=None))

    def notes_shown(self, row: Conflict) -> list[Note]:
        return [row.new_note, row.pinned_note]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.decide_view))
        return [path("decide/", view, name=f"{self.key}_decide"), *super().get_urls()]

    def decide_view(self, request: HttpRequest) -> HttpResponse:
        try:
            messages.success(request, DecisionForm(request.POST).decide(actor_of(request)))
        except Refusal as refusal:
            messages.error(request, refusal.for_people)
        return redirect(self.way_back(request) if "next" in request.GET else self.url)

    @admin.action(description=_("Keep the pinned notes…"))
    def keep_pinned(self, request: HttpRequest, rows: QuerySet[Conflict]) -> HttpResponse | None:
        result = _("The pinned note stays as it is. The new note is archived.")
        return self._decide(request, rows, Keep.PINNED, result)

    @admin.action(description=_("Keep the new notes…"))
    def keep_new(self, request: HttpRequest, rows: QuerySet[Conflict]) -> HttpResponse | None:
        result = _(
            "The new note becomes active and pinned. The old one is superseded and leaves all runs."
        )
        return self._decide(request, rows, Keep.NEW, result)

    @admin.action(description=_("Keep both…"))
    def keep_both(self, request: HttpRequest, rows: QuerySet[Conflict]) -> HttpResponse | None:
        result = _(
            "Both notes are active, each in its own scope, and this pair is not raised again."
        )
        return self._decide(request, rows, Keep.BOTH, result)

    def _decide(
        self, request: HttpRequest, rows: QuerySet[Conflict], keep: Keep, result: StrOrPromise
    ) -> HttpResponse | None:
        def decide(actor: Actor, conflict: Conflict) -> None:
            new, pinned = seen.get(conflict.new_note_id), seen.get(conflict.pinned_note_id)
            actions.resolve(actor, conflict.pk, keep, version=new, pinned_version=pinned)

        def pair(conflict: Conflict) -> str:
            return f"{conflict.new_note.text}\n📌 {conflict.pinned_note.text}"

        if page := ask(
            self, request, rows, button=_("Decide"), says=lambda: [result], name_of=pair
        ):
            return page
        seen = _seen(request, rows, "new_note", "pinned_note")
        self.for_each(request, rows, decide, gettext("Decided."))
        return None

    @admin.display(description=_("New note"))
    def new_words(self, conflict: Conflict) -> str:
        return columns.text(conflict.new_note.text)

    @admin.display(description=_("Pinned note"))
    def pinned_words(self, conflict: Conflict) -> str:
        return columns.text(f"📌 {conflict.pinned_note.text}")

    @admin.display(description=_("Status"), ordering="closed_at")
    def outcome(self, conflict: Conflict) -> str:
        if conflict.closed_at:
            return conflict.outcome
        if conflict.unsure:
            return columns.chip(_("Possible"), "checking")
        return columns.chip(_("Open"), "conflicted")

    @admin.display(description=_("Raised"), ordering="raised_at")
    def raised(self, conflict: Conflict) -> str:
        return columns.time(conflict.raised_at)


@admin.register(Doubt, site=site)
class DoubtAdmin(PortalAdmin[Doubt]):
    pages = ("changelist", "change")
    card = "admin/cards/doubt.html"
    introduction = _("Neither note is pinned, so both are in runs until a person decides.")
    actions = ["keep_newer", "keep_older", "keep_both"]
    list_display = ["newer_words", "older_words", "written"]
    list_filter = [
        filters.by_scope("origin__scope"),
        filters.by_date("origin__written_at", _("Written")),
    ]
    search_fields = ["origin__folded", "target__folded"]

    def visible(self, actor: Actor) -> QuerySet[Doubt]:
        doubts = actions.doubts(actor, actor.shared_scopes)
        return doubts.prefetch_related("origin__scope__project", "target__scope__project")

    def queue(self, request: HttpRequest) -> Queue | None:
        return self.in_queue(self.visible(actor_of(request)))

    def notes_shown(self, row: Doubt) -> list[Note]:
        return [row.origin, row.target]

    @admin.action(description=_("Keep the newer note, and archive the older"))
    def keep_newer(self, request: HttpRequest, rows: QuerySet[Doubt]) -> None:
        self._settle(request, rows, "origin_id")

    @admin.action(description=_("Keep the older note, and archive the newer"))
    def keep_older(self, request: HttpRequest, rows: QuerySet[Doubt]) -> None:
        self._settle(request, rows, "target_id")

    @admin.action(description=_("Both are right"))
    def keep_both(self, request: HttpRequest, rows: QuerySet[Doubt]) -> None:
        self._settle(request, rows, "")

    def _settle(self, request: HttpRequest, rows: QuerySet[Doubt], kept: str) -> None:
        def settle(actor: Actor, doubt: Doubt) -> None:
            actions.settle_doubt(actor, doubt.pk, keep=vars(doubt).get(kept), versions=seen)

        seen = _seen(request, rows, "origin", "target")
        self.for_each(request, rows, settle, gettext("Decided."))

    @admin.display(description=_("Newer note"))
    def newer_words(self, doubt: Doubt) -> str:
        return columns.text(doubt.origin.text, doubt.origin.section)

    @admin.display(description=_("Older note"))
    def older_words(self, doubt: Doubt) -> str:
        return columns.text(doubt.target.text, doubt.target.section)

    @admin.display(description=_("Written"), ordering="origin__written_at")
    def written(self, doubt: Doubt) -> str:
        return columns.time(doubt.origin.written_at)


def _seen(request: HttpRequest, pairs: QuerySet[Any], *sides: str) -> dict[int, int | None]:
    note_ids = {pk for pair in pairs.values_list(*sides) for pk in pair}
    return seen_versions(request.POST, Note.objects.filter(pk__in=note_ids))
