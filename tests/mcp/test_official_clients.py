"""The official clients against a running portal: two web processes on one database."""

import asyncio
import http.client
import json
import subprocess
from itertools import cycle
from urllib.parse import urlsplit

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from memoryportal.mcp.texts import NOT_GREETED
from tests.support.portal import Portal

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def portals(portal, tmp_path_factory):
    shared = {"MEMORYPORTAL_DATA_DIR": str(portal.folder / "data")}
    with Portal(tmp_path_factory.mktemp("second"), **shared) as second:
        yield portal, second


@pytest.fixture
def team(portals):
    return portals[0].new_team()


@pytest.fixture(scope="module")
def shared_team(portals):
    return portals[0].new_team()


class RoundRobin(httpx2.AsyncHTTPTransport):
    """Sends each request to the next process, as a load balancer might."""

    def __init__(self, portals):
        super().__init__()
        self.ports = cycle(urlsplit(portal.url).port for portal in portals)

    async def handle_async_request(self, request):
        request.url = request.url.copy_with(port=next(self.ports))
        return await super().handle_async_request(request)


def check_conversation(texts, team):
    before, whoami, remembered, found, forgotten, gone = texts
    assert NOT_GREETED in before
    assert NOT_GREETED not in "".join(texts[1:])
    assert team.slug in whoami and "Outcome: created" in remembered
    assert "] Dağıtım salı yapılır" in found
    assert "archived" in forgotten and gone == "No active note matches."
    [note] = team.agent.get("notes", status="archived")["results"]
    assert (note["project"], note["source"]["run"] is not None) == ("api", True)


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_python_client(portals, team, mode, revision):
    async def converse():
        headers = {"Authorization": f"Bearer {team.agent.token}"}
        async with httpx2.AsyncClient(headers=headers, transport=RoundRobin(portals)) as http:
            transport = streamable_http_client(
                f"{portals[0].url}/mcp?project=api", http_client=http
            )
            async with Client(transport, mode=mode) as client:

                async def call(name, **arguments):
                    return (await client.call_tool(name, arguments)).content[0].text

                assert client.protocol_version == revision
                assert len((await client.list_tools()).tools) == 9
                texts = [await call("search", query="dagitim"), await call("whoami")]
                texts.append(await call("remember", text="Dağıtım salı yapılır", scope="project"))
                texts.append(await call("search", query="dagitim"))
                texts.append(await call("forget", id=texts[2].split("#")[1].split(":")[0]))
                return [*texts, await call("search", query="dagitim")]

    check_conversation(asyncio.run(converse()), team)


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_typescript_client(portals, team, node_folder, mode, revision):
    command = ["node", "converse.mjs", f"{portals[0].url}/mcp/?project=api", team.agent.token, mode]
    answer = json.loads(subprocess.check_output(command, cwd=node_folder))
    assert answer["revision"] == revision
    check_conversation(answer["texts"], team)


def post(portal, token, method, params, **headers):
    connection = http.client.HTTPConnection(urlsplit(portal.url).netloc)
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    } | {name.replace("_", "-"): value for name, value in headers.items()}
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    connection.request("POST", "/mcp", json.dumps(message), headers)
    response = connection.getresponse()
    return response, json.loads(response.read())


def test_codex_threads_on_the_oldest_revision_are_told_apart(portals, shared_team):
    token, revision = shared_team.agent.token, "2025-06-18"
    hello = {
        "protocolVersion": revision,
        "capabilities": {},
        "clientInfo": {"name": "c", "version": "1"},
    }
    response, answer = post(portals[0], token, "initialize", hello)
    assert answer["result"]["protocolVersion"] == revision
    assert len(answer["result"]["instructions"]) <= 512
    headers = {
        "Mcp_Session_Id": response.headers["Mcp-Session-Id"],
        "MCP_Protocol_Version": revision,
    }

    def warned(portal, name, thread):
        params = {"name": name, "arguments": {}, "_meta": {"threadId": thread}}
        return NOT_GREETED in str(
            post(portal, token, "tools/call", params, **headers)[1]["result"]["content"][0]["text"]
        )

    warned(portals[0], "whoami", "one")
    assert [warned(portals[1], "recall", thread) for thread in ("one", "two")] == [False, True]


@pytest.mark.parametrize(
    ("headers", "padding", "status"),
    [
        ({}, 0, 200),
        ({"Host": "other.example.com"}, 0, 421),
        ({"Origin": "https://other.example.com"}, 0, 403),
        ({"Origin": "null"}, 0, 403),
        ({"Authorization": "Bearer ${MEMORYPORTAL_TOKEN}"}, 0, 401),
        ({}, 1_100_000, 413),
    ],
)
def test_host_origin_token_and_size_are_checked(portals, shared_team, headers, padding, status):
    params = {"_meta": {"padding": " " * padding}}
    response, _answer = post(portals[0], shared_team.agent.token, "tools/list", params, **headers)
    assert response.status == status


def test_an_integration_token_opens_nothing(portals, shared_team):
    arguments = ("addtoken", f"{shared_team.slug}-admin", "--workspace", shared_team.slug)
    token = portals[0].command(*arguments, "--integration").strip()
    assert post(portals[0], token, "tools/list", {})[0].status == 403


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_only_tools_are_offered_and_an_unknown_one_is_a_protocol_error(portals, shared_team, mode):
    async def converse():
        headers = {"Authorization": f"Bearer {shared_team.agent.token}"}
        async with httpx2.AsyncClient(headers=headers) as http:
            transport = streamable_http_client(f"{portals[0].url}/mcp", http_client=http)
            async with Client(transport, mode=mode) as client:
                with pytest.raises(MCPError) as refusal:
                    await client.call_tool("delete_everything", {})
                return client.server_capabilities, refusal.value

    offered, error = asyncio.run(converse())
    assert offered.tools is not None and (offered.prompts, offered.resources) == (None, None)
    assert error.code == -32602
