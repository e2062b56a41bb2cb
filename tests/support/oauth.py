"""A portal with OAuth on, and a person and a client who go through the flow by hand."""

import base64
import hashlib
import re
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import httpx2

from tests.support.gitea import free_port
from tests.support.portal import Portal

CALLBACK = "http://127.0.0.1:9/callback"


def portal_at_known_address(folder, *, flags=(), **options):
    port = str(free_port())
    known = {"MEMORYPORTAL_BASE_URL": f"http://127.0.0.1:{port}", "MEMORYPORTAL_OAUTH": "on"}
    return Portal(folder, flags=["--port", port, *flags], **known, **options)


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class Person:
    def __init__(self, url, team):
        self.team, self.http = team, httpx2.Client(base_url=url, trust_env=False, timeout=60)
        self.submit("/login/", username=f"{team.slug}-member", password=team.password)

    def submit(self, address, **fields):
        page = self.http.get(address, follow_redirects=True)
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        return self.http.post(str(page.url), data=fields | {"csrfmiddlewaretoken": token})

    def consent(self, address, **fields):
        """What the client's callback gets."""
        answer = self.submit(address, **{"place": self.team.slug, **fields})
        return query_of(answer.headers["Location"])

    def revoke_newest(self):
        page = f"/w/{self.team.slug}/tokens/"
        self.submit(page, revoke=re.search(r'"revoke" value="(\d+)"', self.http.get(page).text)[1])


class HandmadeClient:
    def __init__(self, url, callback=CALLBACK):
        self.url, self.callback, self.verifier = url, callback, uuid4().hex * 2
        self.http = httpx2.Client(base_url=url, trust_env=False, timeout=60)
        self.id = self.register().json()["client_id"]

    def register(self, **metadata):
        usual = {"redirect_uris": [self.callback], "token_endpoint_auth_method": "none"}
        return self.http.post("/register", json=usual | {"client_name": "<b>Tool</b>"} | metadata)

    def address(self, **changed):
        digest = hashlib.sha256(self.verifier.encode()).digest()
        asked = {"response_type": "code", "client_id": self.id, "redirect_uri": self.callback}
        asked |= {"code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("=")}
        asked |= {"state": "s&1", "resource": f"{self.url}/mcp"}
        return str(httpx2.URL(f"{self.url}/authorize", params=asked | changed))

    def redeem(self, code, **changed):
        asked = {"code": code, "code_verifier": self.verifier, "redirect_uri": self.callback}
        return self.token(grant_type="authorization_code", **asked | changed)

    def renew(self, keys):
        return self.token(grant_type="refresh_token", refresh_token=keys["refresh_token"])

    def token(self, **fields):
        return self.http.post("/token", data={"client_id": self.id, **fields}).json()

    def connect(self, person, **choices):
        return self.redeem(person.consent(self.address(), **choices)["code"])
