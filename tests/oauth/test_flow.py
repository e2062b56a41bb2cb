import asyncio
import sqlite3
from contextlib import closing

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from tests.support.oauth import (
    CALLBACK,
    HandmadeClient,
    Person,
    portal_at_known_address,
    query_of,
)
from tests.support.portal import Rest

pytestmark = pytest.mark.live
LONG_AGO = "2020-01-01 00:00:00"


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with portal_at_known_address(tmp_path_factory.mktemp("oauth"), flags=["--web-only"]) as portal:
        yield portal


@pytest.fixture
def person(portal):
    return Person(portal.url, portal.new_team())


@pytest.fixture
def client(portal):
    return HandmadeClient(portal.url)


def sql(portal, statement, *values):
    with (
        closing(sqlite3.connect(portal.folder / "data/memoryportal.sqlite3")) as database,
        database,
    ):
        return database.execute(statement, values).fetchall()


def works(portal, keys):
    return Rest(portal.url, keys["access_token"]).raw("GET", "me")[0] == 200


class Storage:
    tokens = client_info = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client_info

    async def set_client_info(self, client_info):
        self.client_info = client_info


def test_the_sdk_connects_by_the_address_renews_and_is_cut_off(portal, person):
    storage, answers, address = Storage(), [], f"{portal.url}/mcp"

    async def show(url):
        answers.append(person.consent(url, **{"deny": "1"} if answers else {}))

    async def callback():
        return AuthorizationCodeResult(**answers[-1])

    metadata = OAuthClientMetadata(client_name="Hosted", redirect_uris=[CALLBACK])
    auth = OAuthClientProvider(address, metadata, storage, show, callback)

    async def call(name, **arguments):
        async with (
            httpx2.AsyncClient(auth=auth, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(address, http_client=http)) as session,
        ):
            return (await session.call_tool(name, arguments)).content[0].text

    assert "created" in asyncio.run(call("remember", text="Use pnpm", scope="workspace"))
    [note] = person.team.admin.get("notes")["results"]
    assert (note["source"]["client"], note["pinned"]) == ("Hosted", False)

    first, auth.context.token_expiry_time = storage.tokens.access_token, 1
    assert "Use pnpm" in asyncio.run(call("recall"))
    assert len(answers) == 1 and not works(portal, {"access_token": first})

    person.revoke_newest()
    with pytest.raises(ExceptionGroup):
        asyncio.run(call("recall"))
    assert answers[1]["error"] == "access_denied"
    assert first not in portal.log and "Traceback" not in portal.log


def test_the_person_can_limit_it_and_the_client_can_hand_it_back(portal, person, client):
    page = person.http.get(client.address(), follow_redirects=True).text
    assert "&lt;b&gt;Tool" in page and "<strong>127.0.0.1</strong>" in page
    keys = client.connect(person, place=f"{person.team.slug}/api", read_only="on")
    me = Rest(portal.url, keys["access_token"]).get("me")
    assert (me["token"], me["project"], me["read_only"]) == ("agent", "api", True)
    assert "OAuth" in person.http.get(f"/w/{person.team.slug}/tokens/").text
    assert not works(portal, {"access_token": keys["refresh_token"]})
    client.http.post("/revoke", data={"client_id": client.id, "token": keys["refresh_token"]})
    assert not works(portal, keys) and client.renew(keys)["error"] == "invalid_grant"


def test_a_code_works_once_and_only_as_it_was_asked_for(portal, person, client):
    answer = person.consent(client.address())
    assert answer["state"] == "s&1"
    for changed, error in [
        ({"code_verifier": "x" * 43}, "invalid_grant"),
        ({"redirect_uri": f"{CALLBACK}/other"}, "invalid_request"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
        ({"client_id": HandmadeClient(portal.url).id}, "invalid_grant"),
        ({"client_id": "\0"}, "invalid_client"),
    ]:
        assert client.redeem(answer["code"], **changed)["error"] == error
    assert works(portal, keys := client.redeem(answer["code"]))
    assert client.redeem(answer["code"])["error"] == "invalid_grant" and not works(portal, keys)


def test_a_bad_request_never_reaches_the_person(portal, person, client):
    elsewhere = client.http.get(client.address(redirect_uri="https://other.example/"))
    assert elsewhere.status_code == 400 and "Location" not in elsewhere.headers
    for changed, error in [
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge": ""}, "invalid_request"),
    ]:
        sent_to = client.http.get(client.address(**changed)).headers["Location"]
        assert sent_to.startswith(CALLBACK) and query_of(sent_to)["error"] == error
    consent = client.http.get(client.address()).headers["Location"]
    assert person.http.get(consent[:-2]).status_code == 404
    assert person.submit(consent, place=portal.new_team().slug).status_code == 400


def test_a_token_that_expired_or_is_for_another_resource_is_refused(portal, person, client):
    keys = client.connect(person)
    sql(portal, "UPDATE workspaces_token SET expires_at = ? WHERE resource <> ''", LONG_AGO)
    assert not works(portal, keys)
    keys = client.renew(keys)
    assert works(portal, keys)
    sql(
        portal,
        "UPDATE workspaces_token SET resource = 'https://other.example/mcp' WHERE resource <> ''",
    )
    refused = client.http.post("/mcp", headers={"Authorization": f"Bearer {keys['access_token']}"})
    assert refused.status_code == 401 and "resource_metadata" in refused.headers["WWW-Authenticate"]


def test_a_refresh_token_that_turns_up_again_later_ends_the_grant(portal, person, client):
    newer = client.renew(older := client.connect(person))
    assert client.renew(older)["error"] == "invalid_grant" and works(portal, newer)
    sql(portal, "UPDATE oauth_grant SET renewed_at = datetime('now', '-5 minutes')")
    assert client.renew(older)["error"] == "invalid_grant" and not works(portal, newer)


def test_which_clients_may_register(client):
    def error(**metadata):
        return client.register(**metadata).json().get("error")

    for address in ("https://app.example/back", "cursor://app/back", "http://localhost:1/"):
        assert error(redirect_uris=[address]) is None
    for address in ("http://app.example/", "javascript:alert(1)", "https://app.example/#x"):
        assert error(redirect_uris=[address]) == "invalid_redirect_uri"
    for name in ("x" * 20_000, "\0"):
        assert error(client_name=name) == "invalid_client_metadata"


def test_it_is_off_until_configured(shared_portal):
    with httpx2.Client(base_url=shared_portal.url, trust_env=False) as http:
        assert http.get("/.well-known/oauth-authorization-server").status_code == 404
        assert http.get("/metrics").status_code == 404
        assert http.post("/mcp").headers["WWW-Authenticate"] == "Bearer"
