"""Which account a person from the provider gets."""

import re
from itertools import count

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from memoryportal.core.errors import Forbidden
from memoryportal.sso.models import Identity
from memoryportal.sso.provider import Person
from memoryportal.workspaces import actions, invitations
from memoryportal.workspaces.models import User, Workspace, domains_in


@transaction.atomic
def sign_in(person: Person, *, invitation_key: str = "") -> User:
    user = _known(person) or _by_address(person) or _newcomer(person, invitation_key)
    if not user.is_active:
        raise Forbidden(_("This account has been deactivated."))
    link(user, person)
    # Someone who was removed has a row there, and stays out.
    for workspace in _open_to(person):
        if not workspace.members.filter(user=user).exists():
            actions.add_member(workspace, user)
    return user


def link(user: User, person: Person) -> None:
    if _known(person) not in (None, user):
        raise Forbidden(_("That sign-in belongs to another account here."))
    identity, _created = user.identities.get_or_create(
        issuer=person.issuer, defaults={"subject": person.subject}
    )
    if identity.subject != person.subject:
        raise Forbidden(_("This account is linked to someone else at the provider."))


def _known(person: Person) -> User | None:
    identity = Identity.objects.filter(issuer=person.issuer, subject=person.subject).first()
    return identity.user if identity else None


def _by_address(person: Person) -> User | None:
    """Anyone can type a colleague's address into their own profile, so that one leads nowhere."""
    alike = User.objects.filter(email__iexact=person.email) if person.email else ()
    # As bytes, whose case is that of ASCII alone: to a database, "ı" and "I" may be one letter.
    users = [u for u in alike if u.email.encode().lower() == person.email.encode().lower()]
    if len(vouched_for := [user for user in users if user.email_is_vouched_for]) == 1:
        return vouched_for[0]
    if users:
        raise Forbidden(
            _(
                "An account here has your address. If it is yours, sign in to it another way and"
                " link single sign-on under Profile, or ask whoever runs the portal."
            )
        )
    return None


def _newcomer(person: Person, invitation_key: str) -> User:
    if not (invitation_key or _open_to(person)):
        raise Forbidden(
            _("You have no account here. Ask an admin for an invitation.")
            if person.email
            else _("The provider has not verified your address. Ask an admin for an invitation.")
        )
    user = actions.create_user(_free_name(person.name))
    user.language = translation.get_language() or settings.LANGUAGE_CODE
    user.save(update_fields=["language"])
    actions.set_email(user, person.email, vouched_for=bool(person.email))
    if invitation_key:
        invitations.accept(invitation_key, user)
    return user


def _open_to(person: Person) -> list[Workspace]:
    domain = person.email.rpartition("@")[2].lower()
    inviting = Workspace.objects.exclude(join_domains="")
    return [workspace for workspace in inviting if domain in domains_in(workspace.join_domains)]


def _free_name(wanted: str) -> str:
    base = re.sub(r"[^\w.+-]+", "-", wanted).strip("-")[:100] or "member"
    names = (f"{base}-{number}" if number > 1 else base for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
