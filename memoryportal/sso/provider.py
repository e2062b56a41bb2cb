"""The exchange with the provider. Authlib checks the state, the nonce and the ID token."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from threading import BoundedSemaphore
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from memoryportal.core.errors import Forbidden
from memoryportal.core.outages import Outage

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 5
# A provider that hangs may hold so many of the threads that serve memory.
_at_once = BoundedSemaphore(2)


@dataclass(frozen=True)
class Person:
    issuer: str
    subject: str
    name: str
    # Blank unless the provider has verified it.
    email: str


def send_there(request: HttpRequest) -> HttpResponse:
    with _asking() as client:
        back = settings.BASE_URL + reverse("portal:sso_return")
        response: HttpResponse = client.authorize_redirect(request, back)
    return response


def who_came_back(request: HttpRequest) -> Person:
    with _asking() as client:
        token = client.authorize_access_token(request)
        claims = token["userinfo"]
        if "email" not in claims and "userinfo_endpoint" in client.load_server_metadata():
            claims = {**client.userinfo(token=token), **claims}
    email = str(claims.get("email") or "")
    return Person(
        issuer=settings.OIDC_ISSUER.rstrip("/"),
        subject=str(claims["sub"]),
        name=str(claims.get("preferred_username") or email).partition("@")[0],
        # Some providers send it as a string.
        email=email if claims.get("email_verified") in (True, "true") else "",
    )


@contextmanager
def _asking() -> Iterator[Any]:
    from authlib.common.errors import AuthlibBaseError

    away = Outage(_("The sign-in provider does not answer. Try again shortly."))
    if not _at_once.acquire(timeout=0.2):
        raise away
    try:
        yield _client(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)
    except AuthlibBaseError as error:
        logger.warning("Single sign-on was refused: %.40r", error.error)
        raise Forbidden(_("The provider did not confirm who you are. Sign in again.")) from error
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        logger.error("The sign-in provider is unusable (%s).", type(error).__name__)
        raise away from error
    finally:
        _at_once.release()


@cache
def _client(issuer: str, client_id: str, secret: str) -> Any:
    # Not at the top: a portal without single sign-on starts sooner without it.
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "sso",
        client_id=client_id,
        client_secret=secret or None,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
