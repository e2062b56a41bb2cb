from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from memoryportal.workspaces.models import Member, Project, Workspace


class Inlet(models.Model):
    """An address to which a repository, or a whole organisation, sends its webhooks."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="inlets")
    # It acts as an integration token of this admin would, and stops when they are none.
    admin = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    label = models.CharField(_("Label"), max_length=60)
    host = models.CharField(_("Server"), max_length=200)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    agent_logins = models.JSONField(default=list)
    key = models.UUIDField(default=uuid4, unique=True)
    # Not hashed, since each signature is made with it.
    secret = models.CharField(_("Secret"), max_length=100)
    last_at = models.DateTimeField(null=True)
    last_outcome = models.CharField(max_length=20, blank=True)

    class Meta:
        default_permissions = ()
        verbose_name, verbose_name_plural = _("source of reviews"), _("sources of reviews")

    def __str__(self) -> str:
        return self.label

    @property
    def url(self) -> str:
        return f"{settings.BASE_URL}/hooks/pull-requests/{self.key}"


class Account(models.Model):
    """Who a member says that they are on a server."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="accounts")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    host = models.CharField(max_length=200)
    # In lower case.
    login = models.CharField(max_length=100)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["workspace", "host", "login"], name="account_once"),
            models.UniqueConstraint(fields=["member", "host"], name="one_account_on_a_host"),
        ]
