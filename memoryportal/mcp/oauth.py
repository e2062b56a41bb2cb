"""The SDK's authorization server, on our clients and grants."""

from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs, urlencode

from django.conf import settings
from django.db import Error
from django.urls import reverse
from mcp.server.auth import provider, routes
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import OAuthClientInformationFull as ClientInformation
from mcp.shared.auth import OAuthToken
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Router
from starlette.types import Message, Receive, Scope, Send

from memoryportal.core import outages
from memoryportal.core.errors import Refusal
from memoryportal.oauth import clients, grants
from memoryportal.oauth.models import Grant

InThread = Callable[[Callable[[], Any]], Awaitable[Any]]
OTHER_RESOURCE = "This server gives tokens for its own MCP address only."


class Code(provider.AuthorizationCode):
    grant: Any


class RefreshKey(provider.RefreshToken):
    grant: Any


class AccessKey(provider.AccessToken):
    grant: Any


class Provider(provider.OAuthAuthorizationServerProvider[Code, RefreshKey, AccessKey]):
    def __init__(self, with_database: InThread) -> None:
        self._with_database = with_database

    async def get_client(self, client_id: str) -> ClientInformation | None:
        client = await self._with_database(lambda: clients.find(client_id))
        return ClientInformation.model_validate(client.metadata) if client else None

    async def register_client(self, client_info: ClientInformation) -> None:
        try:
            await self._with_database(lambda: clients.register(client_info.model_dump(mode="json")))
        except Refusal as refusal:
            if refusal.field == "redirect_uris":
                raise provider.RegistrationError("invalid_redirect_uri", refusal.message) from None
            raise provider.RegistrationError("invalid_client_metadata", refusal.message) from None

    async def authorize(
        self, client: ClientInformation, params: provider.AuthorizationParams
    ) -> str:
        if not grants.is_our_resource(params.resource):
            raise provider.AuthorizeError("invalid_target", OTHER_RESOURCE)
        if not (params.code_challenge.isprintable() and len(params.code_challenge) == 43):
            raise provider.AuthorizeError("invalid_request", "code_challenge is no S256 digest.")
        request = params.model_dump(mode="json", exclude={"resource"})
        query = urlencode({"request": grants.seal(client.client_id, request)})
        return f"{settings.BASE_URL}{reverse('portal:consent')}?{query}"

    async def load_authorization_code(
        self, client: ClientInformation, authorization_code: str
    ) -> Code | None:
        grant = await self._with_database(
            lambda: grants.with_code(client.client_id, authorization_code)
        )
        if not grant:
            return None
        expires_at = (grant.renewed_at + grants.CODE_LASTS).timestamp()
        return Code(**grant.request | _of(grant), code=authorization_code, expires_at=expires_at)

    async def exchange_authorization_code(
        self, client: ClientInformation, authorization_code: Code
    ) -> OAuthToken:
        return await self._give(lambda: grants.redeem(authorization_code.grant))

    async def load_refresh_token(
        self, client: ClientInformation, refresh_token: str
    ) -> RefreshKey | None:
        grant = await self._with_database(
            lambda: grants.with_refresh_key(client.client_id, refresh_token)
        )
        return RefreshKey(token=refresh_token, **_of(grant)) if grant else None

    async def exchange_refresh_token(
        self, client: ClientInformation, refresh_token: RefreshKey, scopes: list[str]
    ) -> OAuthToken:
        return await self._give(lambda: grants.renew(refresh_token.grant, refresh_token.token))

    async def load_access_token(self, token: str) -> AccessKey | None:
        """Only to revoke it. Requests are admitted by `tokens.from_header`, like all others."""
        grant = await self._with_database(lambda: grants.with_access_key(token))
        return AccessKey(token=token, **_of(grant)) if grant else None

    async def revoke_token(self, token: AccessKey | RefreshKey) -> None:
        await self._with_database(lambda: grants.end(token.grant))

    async def _give(self, exchange: Callable[[], grants.Keys]) -> OAuthToken:
        try:
            keys = await self._with_database(exchange)
        except Refusal as refusal:
            raise provider.TokenError("invalid_grant", refusal.message) from None
        seconds = int(grants.TOKEN_LASTS.total_seconds())
        return OAuthToken(access_token=keys.access, refresh_token=keys.refresh, expires_in=seconds)


class OAuthApp:
    def __init__(self, with_database: InThread) -> None:
        urls = AuthSettings.model_validate(
            {
                "issuer_url": settings.BASE_URL,
                "resource_server_url": settings.OAUTH_RESOURCE,
                "validate_token_resource": True,
            }
        )
        assert urls.resource_server_url
        served = routes.create_auth_routes(
            Provider(with_database),
            urls.issuer_url,
            client_registration_options=ClientRegistrationOptions(enabled=True),
            revocation_options=RevocationOptions(enabled=True),
        ) + routes.create_protected_resource_routes(
            urls.resource_server_url, [urls.issuer_url], resource_name="Memory Portal"
        )
        self.paths = [route.path for route in served]
        self._router = Router(served)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = await Request(scope, receive).body()

        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        # The SDK does not pass on the resource that a request for a token names.
        named = parse_qs(body.decode("latin-1")).get("resource", [])
        if scope["path"] == routes.TOKEN_PATH and not all(map(grants.is_our_resource, named)):
            return await _error(400, "invalid_target", OTHER_RESOURCE)(scope, replay, send)
        try:
            return await self._router(scope, replay, send)
        except Error as error:
            if not (outage := outages.recognise(error)):
                raise
            return await _error(503, "temporarily_unavailable", outage.message)(scope, replay, send)


def challenge() -> str:
    """For a request without a working token. It tells a client where to get one."""
    if not settings.OAUTH_RESOURCE:
        return "Bearer"
    metadata = f"{settings.BASE_URL}/.well-known/oauth-protected-resource/mcp"
    return f'Bearer resource_metadata="{metadata}"'


def _of(grant: Grant) -> dict[str, Any]:
    scopes = grant.request["scopes"] or []
    return {"grant": grant, "client_id": str(grant.client_id), "scopes": scopes}


def _error(status: int, code: str, description: str) -> JSONResponse:
    return JSONResponse({"error": code, "error_description": description}, status)
