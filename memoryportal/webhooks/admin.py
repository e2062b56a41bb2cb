from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from memoryportal.admin import columns
from memoryportal.admin.confirmations import ask
from memoryportal.admin.forms import AdminForm
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import site
from memoryportal.webhooks import actions
from memoryportal.webhooks.models import Webhook
from memoryportal.webhooks.transport import PROBLEMS
from memoryportal.workspaces.actor import Actor


class WebhookForm(AdminForm):
    label = forms.CharField(label=_("Label"))
    url = forms.CharField(
        label=_("Address"),
        help_text=_("An incoming webhook of Slack or Mattermost, or a receiver of your own."),
    )

    class Meta:
        model = Webhook
        fields = ()

    def save(self, commit: bool = True) -> Webhook:
        return actions.add_webhook(self.actor, **self.cleaned_data)


@admin.register(Webhook, site=site)
class WebhookAdmin(PortalAdmin[Webhook]):
    add_form = WebhookForm
    introduction = _(
        "A webhook announces conflicts, proposals and failures, with a link and no note text."
    )
    actions = ["test", "again", "delete"]
    list_display = ["label", "server", "last_delivery", "backlog"]
    search_fields = ["label"]
    readonly_fields = ["server", "key_to_sign", "last_delivery", "backlog"]

    def visible(self, actor: Actor) -> QuerySet[Webhook]:
        return actor.workspace.webhooks.annotate(
            waiting_count=Count("deliveries", filter=Q(deliveries__given_up=False)),
            failed_count=Count("deliveries", filter=Q(deliveries__given_up=True)),
        )

    def buttons(self, row: Any) -> list[str]:
        return ["test", *["again"] * bool(row.failed_count), "delete"]

    def way_back(self, request: HttpRequest) -> str:
        return self.url

    def response_add(self, request: HttpRequest, obj: Webhook, *args: Any) -> HttpResponse:
        return redirect(f"admin:{self.key}_change", obj.pk)

    @admin.action(description=_("Send a test"))
    def test(self, request: HttpRequest, rows: QuerySet[Webhook]) -> None:
        self.for_each(
            request, rows, actions.send_test, gettext("Queued. Reload to see how it went.")
        )

    @admin.action(description=_("Send failed ones again"))
    def again(self, request: HttpRequest, rows: QuerySet[Webhook]) -> None:
        self.for_each(
            request, rows, actions.send_again, gettext("Queued. Reload to see how it went.")
        )

    @admin.action(description=_("Delete…"))
    def delete(self, request: HttpRequest, rows: QuerySet[Webhook]) -> HttpResponse | None:
        says = [_("Nothing more is sent there, not even what is waiting.")]
        if page := ask(self, request, rows, button=_("Yes, delete"), says=says.copy):
            return page
        self.for_each(request, rows, actions.delete_webhook, gettext("Removed."))
        return None

    @admin.display(description=_("Server"))
    def server(self, webhook: Webhook) -> str:
        return webhook.host

    @admin.display(description=_("Secret"))
    def key_to_sign(self, webhook: Webhook) -> str:
        return columns.to_copy(webhook.secret)

    @admin.display(description=_("Last delivery"), ordering="last_at")
    def last_delivery(self, webhook: Webhook) -> str:
        if not webhook.last_at:
            return gettext("None yet")
        outcome = PROBLEMS.get(webhook.last_problem, webhook.last_problem) or gettext("Delivered")
        return format_html("{} · {}", columns.time(webhook.last_at), outcome)

    @admin.display(description=_("Not delivered"), ordering="failed_count")
    def backlog(self, webhook: Any) -> str:
        counts = {
            gettext("Waiting"): webhook.waiting_count,
            gettext("Failed"): webhook.failed_count,
        }
        return ", ".join(f"{label}: {count}" for label, count in counts.items() if count)
