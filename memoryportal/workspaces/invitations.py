"""A link that lets one person join. Like a token, it is shown once and stored hashed."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from memoryportal.core.errors import NotFound
from memoryportal.core.text import clean_name, digest
from memoryportal.workspaces.actions import add_member
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Invitation, Member, User

LIFETIME = timedelta(days=7)


def invite(actor: Actor, *, label: str, role: str) -> str:
    """Return the link's key."""
    actor.require_admin()
    key = get_random_string(32)
    Invitation.objects.create(
        invited_by=actor.member,
        label=clean_name(label, field="label", limit=60),
        role=role,
        digest=digest(key),
        expires_at=timezone.now() + LIFETIME,
    )
    return key


def waiting(actor: Actor) -> QuerySet[Invitation]:
    actor.require_admin()
    return _usable().filter(invited_by__workspace=actor.workspace).order_by("-pk")


def withdraw(actor: Actor, invitation_id: int) -> None:
    waiting(actor).filter(pk=invitation_id).delete()


def find(key: str) -> Invitation:
    if invitation := _usable().filter(digest=digest(key)).first():
        return invitation
    raise NotFound(_("This invitation has been used or has expired. Ask for a new one."))


def accept(key: str, user: User) -> Member:
    """`user` may be new and unsaved, so that a spent link leaves no account behind."""
    workspace = find(key).invited_by.workspace
    with changing(workspace):
        invitation = find(key)
        invitation.delete()
        if user.pk is None:
            user.save()
        return add_member(workspace, user, admin=invitation.role == Member.Role.ADMIN)


def _usable() -> QuerySet[Invitation]:
    """An invitation ends with its maker's right to invite."""
    admins = Member.objects.current().filter(role=Member.Role.ADMIN)
    return Invitation.objects.filter(expires_at__gt=timezone.now(), invited_by__in=admins)
