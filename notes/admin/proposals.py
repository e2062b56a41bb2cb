from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns, filters
from memoryportal.admin.options import PortalAdmin, Queue
from memoryportal.admin.sites import actor_of, site
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Notification
from memoryportal.workspaces.notifications import mark_read
from notes import sharing
from notes.models import Proposal


@admin.register(Proposal, site=site)
class ProposalAdmin(PortalAdmin[Proposal]):
    """Shows the proposal's own copy of the words, and never the personal note."""

    pages = ("changelist", "change")
    card = "admin/cards/proposal.html"
    introduction = _("When a member offers a personal note to the team, it appears here.")
    actions = ["accept", "decline"]
    list_display = ["words", "proposer", "scope_name", "kind_name"]
    list_filter = [filters.by_member("note__scope__owner"), filters.by_scope()]
    search_fields = ["text", "section", "rationale"]

    def visible(self, actor: Actor) -> QuerySet[Proposal]:
        return sharing.proposals(actor)

    def queue(self, request: HttpRequest) -> Queue | None:
        return self.in_queue(self.visible(actor_of(request)))

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        mark_read(actor_of(request), kind=Notification.Kind.PROPOSAL)
        return super().changelist_view(request, *args, **kwargs)

    @admin.action(description=_("Accept and pin"))
    def accept(self, request: HttpRequest, rows: QuerySet[Proposal]) -> None:
        # Only those that were on the page: nobody accepts words that they have not read.
        read = list(map(int, request.POST.getlist(ACTION_CHECKBOX_NAME)))
        self.for_each(request, read, sharing.accept, gettext("Shared."))

    @admin.action(description=_("Decline"))
    def decline(self, request: HttpRequest, rows: QuerySet[Proposal]) -> None:
        done = gettext("Declined. The note stays personal.")
        self.for_each(request, rows, lambda by, row: sharing.decline(by, row.pk), done)

    @admin.display(description=_("Note"), ordering="text")
    def words(self, proposal: Proposal) -> str:
        words = "\n".join(filter(None, [proposal.text, proposal.rationale, *proposal.paths]))
        return columns.text(words, proposal.section)

    @admin.display(description=_("Member"), ordering="note__scope__owner__user__username")
    def proposer(self, proposal: Proposal) -> str:
        return str(proposal.note.scope.owner)

    @admin.display(description=_("Scope"), ordering="scope")
    def scope_name(self, proposal: Proposal) -> str:
        return proposal.scope.label

    @admin.display(description=_("Kind"), ordering="kind")
    def kind_name(self, proposal: Proposal) -> str:
        return proposal.get_kind_display()
