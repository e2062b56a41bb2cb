from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Q
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import translation

from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.workspaces.models import Member, Notification


@receiver(post_save, sender=Notification)
def queue_email(instance: Notification, created: bool, **kwargs: Any) -> None:
    if created and settings.SENDS_EMAIL and instance.member.user.email:
        jobs.enqueue(
            send_notification,
            instance.pk,
            workspace_id=instance.member.workspace_id,
            priority=Job.Priority.CHECK,
            needs_model=False,
        )


def send_notification(notification_id: int) -> None:
    concerned = Q(member__in=Member.objects.current()) | Q(kind=Notification.Kind.YOU_WERE_REMOVED)
    unread = Notification.objects.filter(concerned, read_at=None)
    if not (notification := unread.filter(pk=notification_id).first()):
        return
    member = notification.member
    with translation.override(member.user.language):
        message = notification.message
    send_mail(
        subject=f"[{member.workspace.name}] {message}",
        message=f"{message}\n\n{notification.url}\n",
        from_email=None,
        recipient_list=[member.user.email],
    )
