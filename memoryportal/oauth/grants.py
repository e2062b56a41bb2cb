"""From a person's consent to a token, its renewal and its end."""

from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.core import signing
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid, NotFound
from memoryportal.core.text import digest
from memoryportal.oauth import clients
from memoryportal.oauth.models import Client, Grant
from memoryportal.workspaces import tokens
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Member, Token

REQUEST_LASTS = timedelta(minutes=30)
CODE_LASTS = timedelta(minutes=5)
TOKEN_LASTS = timedelta(hours=1)
UNRENEWED_LASTS = timedelta(days=60)
# Two windows of one client may renew at once. Any later second use means that it was stolen.
RENEWALS_OVERLAP = timedelta(minutes=1)


class Keys(NamedTuple):
    access: str
    refresh: str


def is_our_resource(resource: str | None) -> bool:
    """A client may name the address with its project, or only the server."""
    named = (resource or settings.BASE_URL).partition("?")[0].rstrip("/").lower()
    return named in (settings.OAUTH_RESOURCE.lower(), settings.BASE_URL.lower())


def seal(client_id: str, request: dict[str, Any]) -> str:
    """The request travels with the person, so that a stranger's stores nothing."""
    return signing.dumps([client_id, request], salt=__name__)


def unseal(sealed: str) -> tuple[Client, dict[str, Any]]:
    try:
        client_id, request = signing.loads(sealed, salt=__name__, max_age=REQUEST_LASTS)
    except signing.BadSignature:
        client_id, request = "", {}
    if not (settings.OAUTH_RESOURCE and (client := clients.find(client_id))):
        raise NotFound(_("This request has expired. Connect again from your client."))
    return client, request


def consent(actor: Actor, sealed: str, *, project: str | None, read_only: bool) -> str:
    """Return the code."""
    actor.require_person()
    (client, request), code = unseal(sealed), tokens.new_secret()
    client.grants.create(
        member=actor.member,
        project=actor.project(project),
        read_only=read_only,
        request=request | {"state": None},
        code_digest=digest(code),
    )
    return code


def with_code(client_id: str, code: str) -> Grant | None:
    return _standing().filter(client=UUID(client_id), code_digest=digest(code)).first()


def with_refresh_key(client_id: str, key: str) -> Grant | None:
    either = Q(refresh_digest=digest(key)) | Q(earlier_refresh_digest=digest(key))
    return _standing().filter(either, client=UUID(client_id)).first()


def with_access_key(key: str) -> Grant | None:
    return _standing().filter(token__digest=digest(key)).first()


def redeem(grant: Grant) -> Keys:
    with locked(grant.member.workspace):
        if _standing().filter(pk=grant.pk, token=None).exists():
            project = grant.project.slug if grant.project else None
            secret = tokens.issue_token(
                Actor(grant.member),
                label=grant.client.name,
                read_only=grant.read_only,
                project=project,
            )
            grant.token = Token.objects.get(digest=digest(secret))
            return _new_keys(grant)
    end(grant)
    raise Invalid("The code has been used. The token that it gave is revoked.")


def renew(grant: Grant, key: str) -> Keys:
    with locked(grant.member.workspace):
        current = _standing().filter(pk=grant.pk).first()
        if current and current.refresh_digest == digest(key):
            return _new_keys(current)
    if current and timezone.now() - current.renewed_at > RENEWALS_OVERLAP:
        end(grant)
    raise Invalid("The refresh token has been used.")


def end(grant: Grant) -> None:
    for member_token in Grant.objects.filter(pk=grant.pk).exclude(token=None).values("token"):
        tokens.revoke_token(Actor(grant.member), member_token["token"])


def prune() -> None:
    now = timezone.now()
    Grant.objects.filter(token=None, renewed_at__lt=now - CODE_LASTS).delete()
    Client.objects.filter(grants=None, created_at__lt=now - UNRENEWED_LASTS).delete()


def _standing() -> QuerySet[Grant]:
    return Grant.objects.select_related("client", "member__workspace", "token", "project").filter(
        member__in=Member.objects.current(),
        token__revoked_at=None,
        renewed_at__gt=timezone.now() - UNRENEWED_LASTS,
    )


def _new_keys(grant: Grant) -> Keys:
    keys, now = Keys(tokens.new_secret(), tokens.new_secret()), timezone.now()
    Token.objects.filter(pk=grant.token_id or 0).update(
        digest=digest(keys.access), expires_at=now + TOKEN_LASTS, resource=settings.OAUTH_RESOURCE
    )
    grant.earlier_refresh_digest, grant.refresh_digest = grant.refresh_digest, digest(keys.refresh)
    grant.renewed_at = now
    grant.save()
    return keys
