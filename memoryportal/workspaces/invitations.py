"""A link that lets one person join. Like a token, it is shown once and stored hashed."""

from datetime import timedelta

from django.core.mail import send_mail
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from memoryportal.core.errors import NotFound
from memoryportal.core.text import clean_name, digest
from memoryportal.workspaces import changes
from memoryportal.workspaces.actions import add_member
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Change, Invitation, Member, User

LIFETIME = timedelta(days=7)


def invite(actor: Actor, *, label: str, role: str) -> str:
    """Return the link's key."""
    actor.require_admin()
    key = get_random_string(32)
    with changing(actor.workspace):
        invitation = Invitation.objects.create(
            invited_by=actor.member,
            label=clean_name(label, field="label", limit=60),
            role=role,
            digest=digest(key),
            expires_at=timezone.now() + LIFETIME,
        )
        changes.record(actor.workspace, invitation, Change.Kind.ADDED, by=actor)
    return key


def mail_link(actor: Actor, link: str, address: str) -> bool:
    """Says whether it went out. No job can do it later, since the link is stored nowhere."""
    names = {"admin": actor.member, "name": actor.workspace.name}
    subject = _("%(admin)s has invited you to the memory of %(name)s") % names
    opening = _("Open this link within seven days to join:")
    return bool(send_mail(subject, f"{opening}\n\n{link}\n", None, [address], fail_silently=True))


def waiting(actor: Actor) -> QuerySet[Invitation]:
    actor.require_admin()
    return _usable().filter(invited_by__workspace=actor.workspace).order_by("-pk")


def withdraw(actor: Actor, invitation_id: int) -> None:
    with changing(actor.workspace):
        for invitation in waiting(actor).filter(pk=invitation_id):
            changes.record(actor.workspace, invitation, Change.Kind.REVOKED, by=actor)
            invitation.delete()


def find(key: str) -> Invitation:
    if invitation := _usable().filter(digest=digest(key)).first():
        return invitation
    raise NotFound(_("This invitation has been used or has expired. Ask for a new one."))


def accept(key: str, user: User) -> Member:
    """`user` may be new and unsaved, so that a spent link leaves no account behind."""
    workspace = find(key).invited_by.workspace
    with changing(workspace):
        invitation = find(key)
        if member := needless_for(invitation, user):
            return member
        invitation.delete()
        if user.pk is None:
            user.save()
        admin = invitation.role == Member.Role.ADMIN
        return add_member(workspace, user, admin=admin, by=Actor(invitation.invited_by))


def needless_for(invitation: Invitation, user: User) -> Member | None:
    """The user as a member, if the link would give them nothing new. It is not spent then."""
    members = invitation.invited_by.workspace.members.current().filter(user=user.pk)
    return members.filter(role__in=[invitation.role, Member.Role.ADMIN]).first()


def _usable() -> QuerySet[Invitation]:
    """An invitation ends with its maker's right to invite."""
    admins = Member.objects.current().filter(role=Member.Role.ADMIN)
    return Invitation.objects.filter(expires_at__gt=timezone.now(), invited_by__in=admins)
