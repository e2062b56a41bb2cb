from django.db import models

from memoryportal.workspaces.models import User


class Identity(models.Model):
    """Who a user is at a provider. Unlike an address, it is never given to someone else."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities", db_index=False)
    issuer = models.CharField(max_length=300)
    subject = models.CharField(max_length=255)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="identity_once"),
            models.UniqueConstraint(fields=["user", "issuer"], name="one_identity_at_a_provider"),
        ]
