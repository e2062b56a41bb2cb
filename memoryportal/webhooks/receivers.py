"""What is announced. A chat's readers are unknown, so nothing that is hidden from any member."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.urls import reverse

from conflicts.models import Conflict
from memoryportal.background.models import Job
from memoryportal.background.registry import TASKS, Subject
from memoryportal.background.signals import job_failed
from memoryportal.webhooks.actions import announce
from memoryportal.webhooks.models import Delivery, Webhook
from memoryportal.workspaces.models import Notification, Scope, Workspace
from memoryportal.workspaces.rate_limits import is_first_in
from memoryportal.workspaces.signals import admins_told
from notes.models import Note
from notes.signals import note_proposed

# One fault can fail a thousand jobs.
SECONDS_BETWEEN_FAILURES = 3_600


@receiver(post_save, sender=Conflict)
def conflict_raised(instance: Conflict, created: bool, **kwargs: Any) -> None:
    if not created or instance.closed_at or instance.unsure:
        return
    note = instance.new_note
    if not (note.scope.is_hidden_from_some or instance.pinned_note.scope.is_hidden_from_some):
        path = reverse("portal:note", args=[note.workspace.slug, note.pk])
        announce(note.workspace_id, Delivery.Event.CONFLICT, path)


@receiver(note_proposed)
def proposed(scope: Scope, **kwargs: Any) -> None:
    if not scope.is_restricted:
        path = reverse("portal:proposals", args=[scope.workspace.slug])
        announce(scope.workspace_id, Delivery.Event.PROPOSAL, path)


@receiver(admins_told)
def told(workspace: Workspace, kind: Notification.Kind, **kwargs: Any) -> None:
    if kind == Notification.Kind.MEMORY_FULL:
        path = reverse("portal:memory", args=[workspace.slug])
        announce(workspace.pk, Delivery.Event.MEMORY_FULL, path)


@receiver(job_failed)
def failed(job: Job, **kwargs: Any) -> None:
    if not (Webhook.objects.filter(workspace=job.workspace_id).exists() and _is_no_secret(job)):
        return
    if is_first_in(SECONDS_BETWEEN_FAILURES, key=f"failures {job.workspace_id}"):
        path = reverse("manage:index", args=[job.workspace.slug])
        announce(job.workspace_id, Delivery.Event.JOB_FAILED, path)


def _is_no_secret(job: Job) -> bool:
    subject = TASKS[job.task].subject if job.task in TASKS else None
    if subject == Subject.NOTE:
        note = Note.objects.filter(pk=job.subject_id).first()
        return note is not None and not note.scope.is_hidden_from_some
    return subject == Subject.NOTHING_PRIVATE
