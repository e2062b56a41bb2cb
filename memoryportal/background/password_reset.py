"""Mails the link from the worker, so that no answer's speed tells who has an account."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.workspaces.models import Member, User


def request_link(email: str) -> None:
    # Former members too, who need their password to accept an invitation back.
    members = Member.objects.filter(user__is_active=True, user__email__iexact=email)
    for user_id, workspace_id in dict(members.values_list("user", "workspace")).items():
        jobs.enqueue(
            send_link,
            user_id,
            workspace_id=workspace_id,
            priority=Job.Priority.URGENT,
            needs_model=False,
        )


def send_link(user_id: int) -> None:
    if not (user := User.objects.filter(pk=user_id, is_active=True).exclude(email="").first()):
        return
    key = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    link = settings.BASE_URL + reverse("portal:password_reset_confirm", args=key)
    with translation.override(user.language):
        subject = _("Choose a new password for Memory Portal")
        opening = _("Open this link within an hour to choose a new password for %(name)s:")
        closing = _("If you did not ask for it, ignore this message. Your password stays as it is.")
    message = f"{opening % {'name': user.username}}\n\n{link}\n\n{closing}\n"
    send_mail(subject, message, from_email=None, recipient_list=[user.email])
