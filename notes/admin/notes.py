from collections.abc import Iterable, Iterator

from django.contrib import admin
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext

from memoryportal.admin import columns, filters
from memoryportal.admin.options import PortalAdmin, Queue
from memoryportal.admin.sites import actor_of, site
from memoryportal.workspaces.actor import Actor
from notes.admin.bulk import ACTIONS
from notes.admin.forms import AddNoteForm, ChangeNoteForm
from notes.filters import ANY_STATUS, CURRENT, STATUS_CHOICES, has_status
from notes.models import Kind, Note, NoteEvent, Status

TRUST = {
    "pinned": (_("Pinned by a person"), Q(pinned=True)),
    "confirmed": (_("Confirmed, not pinned"), Q(pinned=False, confirmed=True)),
    "provisional": (_("Provisional"), Q(confirmed=False)),
}


def _statuses(actor: Actor) -> filters.Options:
    shared = actor.shared_scopes
    return {key: (label, has_status(key, shared)) for key, label in STATUS_CHOICES}


def _topics(actor: Actor) -> filters.Options:
    return {topic.pk: (topic.label, Q(topic=topic.pk)) for topic in actor.workspace.topics.all()}


@admin.register(Note, site=site)
class NoteAdmin(PortalAdmin[Note]):
    """Shared notes only. An admin's own personal ones are on the Memory screen."""

    form, add_form = ChangeNoteForm, AddNoteForm
    all_rows = f"?status={ANY_STATUS}"
    actions = ACTIONS
    list_display = ["words", "state", "kind", "topic_name", "scope_name", "use", "written"]
    list_filter = [
        filters.filter_by("status", _("Status"), _statuses, default=CURRENT),
        filters.filter_by("topic", _("Topic"), _topics),
        filters.by_scope(),
        filters.by_choice("kind", _("Kind"), Kind.choices),
        filters.filter_by("trust", _("Confidence"), TRUST),
        filters.by_date("written_at", _("Written")),
        filters.by_date("last_run_at", _("Used")),
    ]
    search_fields = ["folded"]
    readonly_fields = ["state", "scope_name", "use", "written", "sources"]

    def visible(self, actor: Actor) -> QuerySet[Note]:
        # Prefetched, since sorting joined rows costs far more than two small queries.
        notes = actor.workspace.notes.filter(scope__in=actor.shared_scopes)
        return notes.prefetch_related("topic", "scope__project")

    def queue(self, request: HttpRequest) -> Queue | None:
        stale = self.visible(actor_of(request)).filter(status=Status.STALE)
        queue = self.in_queue(stale, _("Stale notes"), "?status=stale")
        return queue and queue._replace(card="admin/cards/stale_note.html")

    def has_change_permission(self, request: HttpRequest, obj: Note | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.is_retired)

    def get_readonly_fields(self, request: HttpRequest, obj: Note | None = None) -> list[str]:
        unedited = ["words", "kind", "topic_name"] if obj and obj.is_retired else []
        if obj and request.POST.get("version", str(obj.version)) != str(obj.version):
            unedited = ["present_words"]
        return [*unedited, *super().get_readonly_fields(request, obj)]

    def notes_shown(self, row: Note) -> Iterable[Note]:
        return [row]

    def buttons(self, row: Note) -> Iterator[str]:
        if row.is_retired:
            yield "restore"
        else:
            yield from {"stale": ["approve"], "checking": ["release"]}.get(row.status, [])
            if row.status != Status.CONFLICTED:
                yield "unpin" if row.pinned else "pin"
                yield from ["confirm"] * (not row.confirmed)
            yield from ("archive", "rescope")
        yield "erase"

    def history_of(self, row: Note) -> tuple[type[Model], dict[str, str]]:
        return NoteEvent, {"note": str(row.pk)}

    def way_back(self, request: HttpRequest) -> str:
        """A deleted note's own page is gone."""
        is_gone = request.POST.get("action") == "erase" and "confirmed" in request.POST
        return self.url if is_gone and "next" in request.POST else super().way_back(request)

    @admin.display(description=_("Note"), ordering="text")
    def words(self, note: Note) -> str:
        return columns.text(note.text, note.section)

    @admin.display(description=_("As it is now"))
    def present_words(self, note: Note) -> str:
        return columns.text("\n".join(filter(None, [note.text, note.rationale, *note.paths])))

    @admin.display(description=_("Status"), ordering="status")
    def state(self, note: Note) -> str:
        if note.status == Status.ACTIVE and note.pinned:
            return columns.chip(f"📌 {pgettext('state', 'Pinned')}", "pinned")
        return columns.chip(note.get_status_display(), note.status)

    @admin.display(description=_("Topic"), ordering="topic__name")
    def topic_name(self, note: Note) -> str:
        return note.topic.label

    @admin.display(description=_("Scope"), ordering="scope")
    def scope_name(self, note: Note) -> str:
        return note.scope.project.label if note.scope.project else note.scope.label

    @admin.display(description=_("Used"), ordering="run_count")
    def use(self, note: Note) -> str:
        count = note.run_count
        return ngettext("%(count)d run", "%(count)d runs", count) % {"count": count}

    @admin.display(description=_("Written"), ordering="written_at")
    def written(self, note: Note) -> str:
        return columns.time(note.written_at)

    @admin.display(description=_("Sources"))
    def sources(self, note: Note) -> str:
        url = reverse("portal:note", args=[note.workspace.slug, note.pk])
        return columns.link(url, _("See its sources, links and conflicts in Memory"))
