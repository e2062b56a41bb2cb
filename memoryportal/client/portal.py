"""A portal's address together with the token that belongs to it."""

from __future__ import annotations

from memoryportal.client import lean, transport
from memoryportal.client.deadline import within
from memoryportal.client.errors import Problem, Refused, Unreachable
from memoryportal.client.files import json_object
from memoryportal.client.lean import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

WORD_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")


class Me(NamedTuple):
    member: str
    workspace: str
    token_kind: str
    learn_from_coding: bool


class Portal:
    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = clean_url(url), token.strip()
        if not self.token or not all("!" <= character <= "~" for character in self.token):
            raise Problem(
                "The token is empty or holds a character that no token has. Copy it again."
            )

    def me(self) -> Me:
        me = self.call("GET", "me", expect={"member": str, "workspace": str, "token": str})
        return Me(me["member"], me["workspace"], me["token"], me.get("learn_from_coding") is True)

    def projects(self, *, with_former: bool = False) -> list[str]:
        """Their slugs. Those that they had before being renamed still work."""
        page = self.call("GET", "projects?limit=1000", expect={"results": list})
        former = (slug for each in page["results"] for slug in each.get("former_slugs", ()))
        return [project["slug"] for project in page["results"]] + [*former] * with_former

    def profile_page(self, workspace: str) -> str:
        return f"{self.url}/w/{workspace}/profile/"

    def call(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        expect: Mapping[str, type] | None = None,
        seconds: float = 15,
    ) -> dict[str, Any]:
        """Call the REST API. `expect` names the fields that the answer must have."""
        content = b"" if body is None else lean.dumps(body).encode()
        response = self.request(method, f"/api/v1/{path}", content, seconds=seconds)
        if response.status >= 300:
            raise self.refusal(response)
        answer = json_object(response.body)
        if not all(isinstance(answer.get(name), kind) for name, kind in (expect or {}).items()):
            raise Unreachable(f"{self.url} answers, but not as Memory Portal does. Check the URL.")
        return answer

    def request(
        self,
        method: str,
        path: str,
        body: bytes,
        headers: Mapping[str, str] | None = None,
        *,
        seconds: float = 15,
    ) -> transport.Response:
        fields = {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": "memoryctl",
            **(headers or {}),
            "Authorization": f"Bearer {self.token}",
        }
        url = self.url + path
        try:
            return within(
                seconds, lambda: transport.exchange(method, url, fields, body, timeout=seconds)
            )
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise Unreachable(
                f"Cannot reach {self.url} ({reason}). Check the URL, and that the portal runs."
            ) from error

    def refusal(self, response: transport.Response) -> Problem:
        if 300 <= response.status < 400:
            return Unreachable(
                f"{self.url} redirects elsewhere, and a token never follows a redirect."
                " Use the address that the portal's Tool access page shows."
            )
        error = json_object(response.body).get("error")
        if not isinstance(error, dict) or "message" not in error:
            return Unreachable(
                f"{self.url} answers with HTTP {response.status}, not as Memory Portal does."
                " Check the URL, and that the portal runs."
            )
        message = str(error["message"])[:300]
        if response.status == 401:
            message = (
                f"{self.url} does not accept the token: it is wrong, expired or revoked."
                " Make a new one on the Tool access page, and run install again."
            )
        return Refused(message, status=response.status, code=str(error.get("code")))


def clean_url(url: str) -> str:
    """One spelling for each address, since tokens are filed under it."""
    wrong = Problem("The portal's URL must look like https://memory.example.com.")
    try:
        scheme, place, _host, port, path = transport.split(url.strip().partition("#")[0])
    except ValueError:
        raise wrong from None
    if not (
        set(place) <= WORD_CHARACTERS | set(".:[]") and set(path) <= WORD_CHARACTERS | set(".~%/")
    ):
        raise wrong
    usual = f":{port}" if port == transport.USUAL_PORTS[scheme] else ""
    return f"{scheme}://{place.lower().removesuffix(usual)}{path.rstrip('/')}"
