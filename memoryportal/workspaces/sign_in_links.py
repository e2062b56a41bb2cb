"""A link from the operator that signs one person in, once. It needs no password or provider."""

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.translation import gettext as _

from memoryportal.core.errors import NotFound
from memoryportal.workspaces.models import User


class _Keys(PasswordResetTokenGenerator):
    """A key lasts an hour, or until its user's next sign-in."""

    key_salt = "memoryportal.sign_in_link"

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # Django's own leaves out the fractions of a second.
        return f"{super()._make_hash_value(user, timestamp)}{user.last_login}"


def link_for(user: User) -> str:
    path = reverse("portal:sign_in_link", args=[user.pk, _Keys().make_token(user)])
    return settings.BASE_URL + path


def user_of(user_id: int, key: str) -> User:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user and _Keys().check_token(user, key):
        return user
    raise NotFound(_("This link has been used or has expired. Ask for a new one."))
