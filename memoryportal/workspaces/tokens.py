from datetime import timedelta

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
    "The token is missing, wrong or revoked. Send 'Authorization: Bearer TOKEN',"
    " with a token from the portal's Tool access page."
)
# Recording every use would turn each read into a write.
LAST_USE_PRECISION = timedelta(minutes=1)


def issue_token(actor: Actor, *, kind: str = Token.Kind.AGENT, label: str = "") -> str:
    """Return the token, which is stored nowhere. With 238 random bits it needs no slow hash."""
    actor.require_person()
    if kind == Token.Kind.INTEGRATION:
        actor.require_admin()
    if actor.member.tokens.filter(revoked_at=None).count() >= limits.TOKENS_A_MEMBER:
        raise Invalid(
            _("You have %(limit)d tokens. Revoke some first.") % {"limit": limits.TOKENS_A_MEMBER}
        )
    secret = TOKEN_PREFIX + get_random_string(40)
    label = clean_name(label or kind, field="label", limit=60)
    with locked(actor.workspace):
        token = actor.member.tokens.create(kind=kind, label=label, digest=digest(secret))
        changes.record(actor.workspace, token, Change.Kind.ADDED, by=actor)
    return secret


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
    return has_the_right and member.user.is_active and not (token.revoked_at or member.removed_at)


def actor_of(token: Token) -> Actor:
    return Actor(token.member, rights=token.kind, client=token.label)
