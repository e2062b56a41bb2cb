from typing import TYPE_CHECKING

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from memoryportal.workspaces import tokens
from memoryportal.workspaces.models import Token, User
from memoryportal.workspaces.rate_limits import count_write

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
        actor = tokens.actor_of(request.auth)
        actor.require_member_rights()
        if request.method not in SAFE_METHODS and not getattr(view, "only_reads", False):
            actor.require_writing()
        return True


class SendsCardEvents(BasePermission):
    def has_permission(self, request: Request, view: "APIView") -> bool:
        assert isinstance(request.auth, Token)
        tokens.actor_of(request.auth).require_integration()
        return True


class WriteRate(BaseThrottle):
    def allow_request(self, request: Request, view: "APIView") -> bool:
        if request.method not in SAFE_METHODS and isinstance(request.auth, Token):
            count_write(request.auth)
        return True
