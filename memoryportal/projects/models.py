from django.db import models
from django.utils import timezone

from memoryportal.workspaces.models import Member, Project


class Card(models.Model):
    """Where a project lives and why. Its current state is in its repository."""

    REPOSITORY_LENGTH, PURPOSE_LENGTH = 300, 500

    project = models.OneToOneField(Project, models.CASCADE, related_name="card")
    # The remote's address. A path would hold on one machine only.
    repository = models.CharField(max_length=REPOSITORY_LENGTH, blank=True)
    purpose = models.CharField(max_length=PURPOSE_LENGTH, blank=True)
    purpose_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")


class LogEntry(models.Model):
    """One line about a piece of work, which points back to the commit that closed it."""

    TEXT_LENGTH, NAME_LENGTH = 300, 255

    project = models.ForeignKey(Project, models.CASCADE, related_name="log", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    text = models.CharField(max_length=TEXT_LENGTH)
    commit = models.CharField(max_length=64)
    branch = models.CharField(max_length=NAME_LENGTH, blank=True)
    # The run report's path in the repository, if an agent worked alone.
    report = models.CharField(max_length=NAME_LENGTH, blank=True)
    # When the work was closed, which can be long before the portal heard of it.
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-at", "-pk"]
        constraints = [models.UniqueConstraint(fields=["project", "commit"], name="close_once")]
