from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from memoryportal.admin.forms import AdminForm
from memoryportal.admin.options import PortalAdmin
from memoryportal.admin.sites import actor_of, site
from memoryportal.workspaces import administration
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.forms import SettingsForm
from memoryportal.workspaces.models import Workspace


class SettingsAdminForm(AdminForm, SettingsForm):
    class Meta(SettingsForm.Meta):
        pass

    def save(self, commit: bool = True) -> Workspace:
        values = self.edits()
        name = values.pop("name", self.actor.workspace.name)
        administration.change_settings(self.actor, name=name, values=values)
        return self.actor.workspace


@admin.register(Workspace, site=site)
class SettingsAdmin(PortalAdmin[Workspace]):
    form = SettingsAdminForm
    change_form_template = "admin/settings.html"

    def visible(self, actor: Actor) -> QuerySet[Workspace]:
        return Workspace.objects.filter(pk=actor.workspace.pk)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """A list of one would only be in the way."""
        workspace_id = str(actor_of(request).workspace.pk)
        return self.change_view(request, workspace_id, extra_context={"heading": _("Settings")})
