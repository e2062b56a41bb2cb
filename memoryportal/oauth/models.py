from django.db import models
from django.utils import timezone

from memoryportal.workspaces.models import Member, Project, Token


class Client(models.Model):
    """A program that has registered itself. Anyone can, so nothing that it says is trusted."""

    id = models.UUIDField(primary_key=True)
    metadata = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    @property
    def name(self) -> str:
        return str(self.metadata.get("client_name") or "MCP client")


class Grant(models.Model):
    """A person's consent. Its code is exchanged for a token, which the client then renews."""

    client = models.ForeignKey(Client, models.CASCADE, related_name="grants")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    read_only = models.BooleanField(default=False)
    # The client's request, as the SDK parsed it.
    request = models.JSONField()
    token = models.OneToOneField(Token, models.CASCADE, null=True, related_name="+")
    code_digest = models.CharField(max_length=64, unique=True)
    refresh_digest = models.CharField(max_length=64, blank=True, db_index=True)
    earlier_refresh_digest = models.CharField(max_length=64, blank=True, db_index=True)
    renewed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
