from typing import Any

from django.conf import settings
from django.core.mail import send_mail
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
    unread = Notification.objects.filter(read_at=None, member__in=Member.objects.current())
    if not (notification := unread.filter(pk=notification_id).first()):
        return
    member = notification.member
    with translation.override(member.user.language):
        message = notification.get_kind_display()
    send_mail(
        subject=f"[{member.workspace.name}] {message}",
        message=f"{message}\n\n{notification.url}\n",
        from_email=None,
        recipient_list=[member.user.email],
    )
