from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Invalid, NotFound
from memoryportal.core.outages import DiskFull, skipped_during
from memoryportal.core.secrets import TOKEN_PREFIX
from memoryportal.core.text import clean_name, digest
from memoryportal.workspaces import changes
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Change, Token

HOW_TO_AUTHENTICATE = (
    "The token is missing, wrong, expired or revoked. Send 'Authorization: Bearer TOKEN',"
    " with a token from the portal's Tool access page."
)
# Recording every use would turn each read into a write.
LAST_USE_PRECISION = timedelta(minutes=1)
MOST_DAYS = 3_650


def issue_token(
    actor: Actor,
    *,
    kind: str = Token.Kind.AGENT,
    label: str = "",
    days: int | None = None,
    read_only: bool = False,
    project: str | None = None,
) -> str:
    """Return the token, which is stored nowhere."""
    actor.require_person()
    if kind == Token.Kind.INTEGRATION:
        actor.require_admin()
        if read_only or project:
            raise Invalid(_("An integration token reads nothing, and serves every project."))
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise Invalid(_("A token can last 1 to %(most)d days.") % {"most": MOST_DAYS}, field="days")
    if actor.member.tokens.filter(revoked_at=None).count() >= limits.TOKENS_A_MEMBER:
        raise Invalid(
            _("You have %(limit)d tokens. Revoke some first.") % {"limit": limits.TOKENS_A_MEMBER}
        )
    secret = new_secret()
    details = {
        "label": clean_name(label or kind, field="label", limit=60),
        "expires_at": timezone.now() + timedelta(days=days) if days else None,
        "read_only": read_only,
        "project": actor.project(project),
    }
    with locked(actor.workspace):
        token = actor.member.tokens.create(kind=kind, digest=digest(secret), **details)
        changes.record(actor.workspace, token, Change.Kind.ADDED, by=actor)
    return secret


def new_secret() -> str:
    """With 238 random bits it needs no slow hash."""
    return TOKEN_PREFIX + get_random_string(40)


def tokens_of(actor: Actor) -> QuerySet[Token]:
    """Those that the actor may see and revoke: their own, and for an admin everyone's."""
    actor.require_person()
    tokens = Token.objects.filter(member__workspace=actor.workspace)
    return tokens if actor.is_admin else tokens.filter(member=actor.member)


def revoke_token(actor: Actor, token_id: int) -> None:
    with locked(actor.workspace):
        if not (token := tokens_of(actor).filter(pk=token_id).first()):
            raise NotFound(_("There is no such token."))
        if not token.revoked_at:
            token.revoked_at = timezone.now()
            token.save(update_fields=["revoked_at"])
            changes.record(actor.workspace, token, Change.Kind.REVOKED, by=actor)


def from_header(authorization: str) -> Token | None:
    """The working token that an Authorization header names, if any."""
    scheme, _space, secret = authorization.strip().partition(" ")
    if scheme.lower() != "bearer":
        return None
    tokens = Token.objects.select_related("member__user", "member__workspace")
    try:
        token = tokens.get(digest=digest(secret.strip()))
    except Token.DoesNotExist:
        return None
    if not _is_in_force(token):
        return None
    now = timezone.now()
    if not token.last_used_at or now - token.last_used_at > LAST_USE_PRECISION:
        with skipped_during(DiskFull):
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def _is_in_force(token: Token) -> bool:
    """By its member as they are now, not as they were when they made it."""
    member = token.member
    has_the_right = token.kind != Token.Kind.INTEGRATION or member.is_admin
    has_ended = token.revoked_at or token.has_expired or member.removed_at
    is_meant_for_us = token.resource in ("", settings.OAUTH_RESOURCE)
    return has_the_right and is_meant_for_us and member.user.is_active and not has_ended


def actor_of(token: Token) -> Actor:
    return Actor(token.member, token.kind, token.label, token.read_only, token.project_id)
