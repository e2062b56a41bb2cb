from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns, filters
from memoryportal.admin.confirmations import answers, ask
from memoryportal.admin.forms import AdminForm
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import actor_of, site
from memoryportal.core.errors import Invalid
from memoryportal.workspaces.actor import Actor
from topics import actions
from topics.forms import MergeForm, RenameForm, TopicForm
from topics.models import Topic

ORIGINS = {
    "agent": (_("Opened by an agent"), Q(agent_made=True)),
    "person": (_("Not opened by an agent"), Q(agent_made=False)),
}
HIDDEN_MOVE_TOO = _(
    "That counts active shared notes that you can see. All others move too, unseen."
    " Every note keeps its id and links."
)


class TopicAdminForm(AdminForm, TopicForm):
    class Meta:
        model = Topic
        fields = ()

    def values_of(self, row: Topic) -> dict[str, Any]:
        return {"name": row.label, "description": row.description}

    def save(self, commit: bool = True) -> Topic:
        if self.instance.pk:
            return actions.edit_topic(self.actor, self.instance.pk, **self.edits())
        topic, is_new = actions.add_topic(self.actor, **self.cleaned_data)
        if not is_new:
            raise Invalid(gettext("A topic of this name exists already."), field="name")
        return topic


@admin.register(Topic, site=site)
class TopicAdmin(PortalAdmin[Topic]):
    form = add_form = TopicAdminForm
    actions = ["merge", "rename", "remove"]
    list_display = ["title", "description", "size"]
    list_filter = [filters.filter_by("origin", _("Origin"), ORIGINS)]
    search_fields = ["names__key", "description"]
    readonly_fields = ["size"]
    ordering = ["is_inbox", "pk"]

    def visible(self, actor: Actor) -> QuerySet[Topic]:
        return actions.counted_in(actor.workspace, actor.shared_scopes)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Topic], search_term: str
    ) -> tuple[QuerySet[Topic], bool]:
        """By its name in either language, or a former one. A topic has several of them."""
        topics = actor_of(request).workspace.topics.all()
        found, _duplicates = super().get_search_results(request, topics, search_term)
        return queryset.filter(pk__in=found.values("pk")), False

    def has_change_permission(self, request: HttpRequest, obj: Topic | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.is_inbox)

    def buttons(self, row: Topic) -> list[str]:
        return [] if row.is_inbox else ["merge", "remove"]

    def way_back(self, request: HttpRequest) -> str:
        """The topic's own page may be gone."""
        return self.url if "confirmed" in request.POST else super().way_back(request)

    @admin.action(description=_("Merge…"))
    def merge(self, request: HttpRequest, topics: QuerySet[Topic]) -> HttpResponse | None:
        def says() -> Iterator[Any]:
            into = form.cleaned_data["into"]
            for topic in topics.exclude(pk=into.pk):
                count = vars(topic)["note_count"]
                yield ngettext(
                    "%(count)d note moves from “%(name)s” to “%(into)s”.",
                    "%(count)d notes move from “%(name)s” to “%(into)s”.",
                    count,
                ) % {"count": count, "name": topic.label, "into": into.label}
            yield HIDDEN_MOVE_TOO
            yield _("The old names will still lead there.")

        form = MergeForm(self._manageable(request, topics), answers(request), merged=list(topics))
        if page := ask(self, request, topics, button=_("Merge topics"), form=form, says=says):
            return page
        into_id = form.cleaned_data["into"].pk
        self.for_each(
            request,
            topics.exclude(pk=into_id),
            lambda actor, topic: actions.merge_topics(actor, topic.pk, into_id=into_id),
            gettext("Topics merged."),
        )
        return None

    @admin.action(description=_("Rename…"))
    def rename(self, request: HttpRequest, topics: QuerySet[Topic]) -> HttpResponse | None:
        def says() -> Iterator[Any]:
            names = {"old": topic.label, "new": form.cleaned_data["name"]}
            yield gettext("“%(old)s” becomes “%(new)s”, and keeps its notes.") % names
            yield _("The old name will still lead there. New notes are filed by the new one.")

        actor = self._manageable(request, topics)
        if len(topics) != 1:
            raise Invalid(gettext("Select one topic to rename."))
        topic = topics[0]
        form = RenameForm(topic, answers(request))
        if page := ask(self, request, topics, button=_("Rename"), form=form, says=says):
            return page
        actions.edit_topic(actor, topic.pk, name=form.cleaned_data["name"])
        messages.success(request, gettext("Topic saved."))
        return None

    @admin.action(description=_("Delete…"))
    def remove(self, request: HttpRequest, topics: QuerySet[Topic]) -> HttpResponse | None:
        def says() -> Iterator[Any]:
            count = sum(vars(topic)["note_count"] for topic in topics)
            yield ngettext(
                "%(count)d note will move to the Inbox.",
                "%(count)d notes will move to the Inbox.",
                count,
            ) % {"count": count}
            yield HIDDEN_MOVE_TOO

        self._manageable(request, topics)
        if page := ask(self, request, topics, button=_("Delete topics"), says=says):
            return page
        done = gettext("Deleted. The notes are in the Inbox.")
        self.for_each(request, topics, lambda actor, row: actions.delete_topic(actor, row.pk), done)
        return None

    def _manageable(self, request: HttpRequest, topics: QuerySet[Topic]) -> Actor:
        """So that no preview promises what would be refused."""
        if not topics:
            raise Invalid(gettext("These topics are gone."))
        for topic in topics:
            actions.manageable_topic(actor_of(request), topic.pk)
        return actor_of(request)

    @admin.display(description=_("Name"), ordering="name")
    def title(self, topic: Topic) -> str:
        return f"{topic.label} ({ORIGINS['agent'][0]})" if topic.agent_made else topic.label

    @admin.display(description=_("Notes"), ordering="note_count")
    def size(self, topic: Any) -> str:
        return columns.note_count(topic.note_count, topic=topic.pk)
