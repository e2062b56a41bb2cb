"""The one-time link that makes the first admin. It works until there is a user outside the demo."""

from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from memoryportal.core.errors import NotFound
from memoryportal.core.text import slug_of
from memoryportal.workspaces.actions import add_member, create_workspace
from memoryportal.workspaces.models import Member, User


def is_first_run() -> bool:
    in_earnest = Q(memberships=None) | Q(memberships__workspace__is_demo=False)
    return not User.objects.filter(in_earnest).exists()


def setup_key() -> str:
    return salted_hmac("memoryportal.first_run", "", algorithm="sha256").hexdigest()[:32]


def require_open(key: str) -> None:
    if not (is_first_run() and constant_time_compare(key, setup_key())):
        raise NotFound(_("This set-up link is wrong or has been used."))


@transaction.atomic
def set_up(key: str, user: User, workspace_name: str) -> Member:
    # No row of ours exists to lock yet, so two visitors queue on one of Django's.
    ContentType.objects.select_for_update().get(app_label="workspaces", model="user")
    require_open(key)
    user.email_is_vouched_for = True  # only the operator has the link
    user.save()
    slug = slug_of(workspace_name) or "team"
    return add_member(create_workspace(slug, workspace_name), user, admin=True)
