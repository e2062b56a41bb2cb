from typing import TYPE_CHECKING, Any

from django.conf import settings
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from memoryportal.workspaces import tokens
from memoryportal.workspaces.models import Token, User

if TYPE_CHECKING:
    from rest_framework.views import APIView


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token]:
        token = tokens.from_header(request.META.get("HTTP_AUTHORIZATION", ""))
        if token is None:
            raise AuthenticationFailed(tokens.HOW_TO_AUTHENTICATE)
        return token.member.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class MayRead(BasePermission):
    def has_permission(self, request: Request, view: "APIView") -> bool:
        assert isinstance(request.auth, Token)
        tokens.actor_of(request.auth).require_member_rights()
        return True


class WriteRate(SimpleRateThrottle):
    """Counts each token's writes, in this process."""

    def get_rate(self) -> str | None:
        return f"{settings.WRITE_RATE}/min" if settings.WRITE_RATE else None

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        if request.method in SAFE_METHODS or not isinstance(request.auth, Token):
            return None
        return f"writes:{request.auth.digest}"
