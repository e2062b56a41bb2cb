from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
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
from memoryportal.pull_requests import actions
from memoryportal.pull_requests.deliveries import Outcome
from memoryportal.pull_requests.models import Account, Inlet
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member


class InletForm(AdminForm):
    label = forms.CharField(label=_("Label"), help_text=_("Its notes name this as their client."))
    host = forms.CharField(label=_("Server"), help_text=_("github.com, or your own server's name."))
    project = forms.CharField(label=_("Project"), required=False)
    agents = forms.CharField(
        label=_("The agents' accounts"),
        required=False,
        help_text=_(
            "A comment counts once one of these has replied. Separate several with commas."
        ),
    )

    class Meta:
        model = Inlet
        fields = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer("project", [("", _("Workspace")), *self.project_choices()])

    def values_of(self, row: Inlet) -> dict[str, Any]:
        project, agents = row.project.slug if row.project else "", ", ".join(row.agent_logins)
        return {"label": row.label, "host": row.host, "project": project, "agents": agents}

    def save(self, commit: bool = True) -> Inlet:
        inlet = self.instance if self.instance.pk else None
        return actions.save_inlet(self.actor, inlet, **self.cleaned_data)


@admin.register(Inlet, site=site)
class InletAdmin(PortalAdmin[Inlet]):
    form = add_form = InletForm
    introduction = _(
        "Lasting rules in reviews on GitHub or Gitea become notes. Give the repository a webhook"
        " for comments and reviews, with the address and secret that you get here."
    )
    actions = ["delete"]
    list_display = ["label", "host", "last_delivery"]
    search_fields = ["label", "host"]
    readonly_fields = ["address", "key_to_sign", "last_delivery", "accounts"]

    def visible(self, actor: Actor) -> QuerySet[Inlet]:
        return actions.inlets_of(actor).select_related("project")

    def buttons(self, row: Inlet) -> list[str]:
        return ["delete"]

    def way_back(self, request: HttpRequest) -> str:
        return self.url

    def response_add(self, request: HttpRequest, obj: Inlet, *args: Any) -> HttpResponse:
        return redirect(f"admin:{self.key}_change", obj.pk)

    @admin.action(description=_("Delete…"))
    def delete(self, request: HttpRequest, rows: QuerySet[Inlet]) -> HttpResponse | None:
        says = [_("Its address stops working. The notes that it gave stay.")]
        if page := ask(self, request, rows, button=_("Yes, delete"), says=says.copy):
            return page
        self.for_each(request, rows, actions.delete_inlet, gettext("Removed."))
        return None

    @admin.display(description=_("Address"))
    def address(self, inlet: Inlet) -> str:
        return columns.to_copy(inlet.url)

    @admin.display(description=_("Secret"))
    def key_to_sign(self, inlet: Inlet) -> str:
        return columns.to_copy(inlet.secret)

    @admin.display(description=_("Last delivery"), ordering="last_at")
    def last_delivery(self, inlet: Inlet) -> str:
        if not inlet.last_at:
            return gettext("None yet")
        return format_html(
            "{} · {}", columns.time(inlet.last_at), Outcome(inlet.last_outcome).label
        )

    @admin.display(description=_("Members' accounts"))
    def accounts(self, inlet: Inlet) -> str:
        named = Account.objects.filter(
            workspace=inlet.workspace_id, host=inlet.host, member__in=Member.objects.current()
        )
        pairs = named.order_by("login").values_list("login", "member__user__username")
        listed = ", ".join(f"{login} ({name})" for login, name in pairs)
        return listed or gettext("None yet. Members name theirs under Profile.")
