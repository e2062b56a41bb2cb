"""Large bodies, against a real portal."""

import http.client
import json
from urllib.parse import urlsplit

import pytest

from tests.support.portal import Rest

pytestmark = pytest.mark.live


def begin_upload(portal, token, length):
    connection = http.client.HTTPConnection(urlsplit(portal.url).netloc, timeout=30)
    connection.putrequest("POST", "/api/v1/imports/preview")
    connection.putheader("Authorization", f"Bearer {token}")
    connection.putheader("Content-Length", str(length))
    connection.endheaders(b'{"files": [')
    return connection


def test_a_strangers_upload_and_one_too_large_are_refused_before_they_have_arrived(portal):
    token = portal.new_team().agent.token
    assert begin_upload(portal, "wrong", 19_000_000).getresponse().status == 401
    assert begin_upload(portal, token, 22_000_000).getresponse().status == 413


def test_a_stranger_who_sends_it_all_can_still_read_why(portal):
    assert Rest(portal.url, "wrong").raw("POST", "imports/preview", b" " * 19_000_000)[0] == 401


def test_unfinished_uploads_hold_up_nobody(portal):
    agent = portal.new_team().agent
    waiting = [begin_upload(portal, agent.token, 19_000_000) for _upload in range(30)]
    files = [{"path": "AGENTS.md", "text": "- Tabs"}]
    body = json.dumps({"files": files}).encode() + b" " * 2_000_000
    assert b"Tabs" in agent.raw("POST", "imports/preview", body)[1]
    for connection in waiting:
        connection.close()


def test_an_mcp_query_with_half_an_emoji_is_served(portal):
    agent = portal.new_team().agent
    agent.add("Use pnpm 🙂")
    call = {"name": "search", "arguments": {"query": "pnpm \\ud83d 🙂 \ud83d"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    headers = {
        "Authorization": f"Bearer {agent.token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    agent.connection.request("POST", "/mcp", body, headers)
    assert b"Use pnpm" in agent.connection.getresponse().read()
