import json

import pytest

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


@pytest.fixture
def talk(laptop, portal):
    laptop.install(portal)
    portal.requests.clear()

    def talk(*packets, file=".mcp.json", cwd=None):
        server = json.loads(laptop.read(file))["mcpServers"]["memoryportal"]
        words = [w.replace("${workspaceFolder}", str(laptop.repository)) for w in server["args"]]
        stdin = "".join(json.dumps({"jsonrpc": "2.0", **packet}) + "\n" for packet in packets)
        done = laptop.run(server["command"], *words, stdin=stdin, cwd=cwd)
        assert (done.returncode, done.stderr) == (0, "")
        return [json.loads(line) for line in done.stdout.splitlines()]

    return talk


def test_a_request_goes_to_the_project_with_the_stored_token(talk, laptop, portal):
    replies = talk({"id": 1, "method": "ping"}, file=".cursor/mcp.json", cwd=laptop.home)
    assert replies == [{"jsonrpc": "2.0", "id": 1, "result": {}}]
    assert [request.path for request in portal.requests] == ["/mcp?project=api"]


def test_what_the_handshake_agreed_on_is_repeated(talk, portal):
    reply = {"jsonrpc": "2.0", "id": 1, "result": {"protocolVersion": "2025-06-18"}}
    stream = f": hello\r\n\r\nevent: message\r\ndata: {json.dumps(reply)}\r\n\r\n".encode()
    portal.scripts["mcp"] = lambda handler: handler.answer(
        200, stream, Content_Type="text/event-stream", Mcp_Session_Id="abc"
    )
    assert talk({"id": 1, "method": "initialize"}, {"method": "notifications/x"}) == [reply]
    headers = portal.requests[1].headers
    assert (headers["Mcp-Session-Id"], headers["MCP-Protocol-Version"]) == ("abc", "2025-06-18")


def test_the_newest_revision_gets_its_routing_headers(talk, portal):
    params = {"name": "search", "_meta": {VERSION_KEY: "2026-07-28"}}
    talk({"id": 1, "method": "tools/call", "params": params})
    names = ("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name")
    sent = [portal.requests[0].headers[name] for name in names]
    assert sent == ["2026-07-28", "tools/call", "search"]


def test_a_failure_comes_back_as_an_error_in_plain_words(talk, portal):
    portal.token = "another"
    [reply] = talk({"id": "a", "method": "tools/list"}, {"method": "notifications/x"})
    assert reply["id"] == "a"
    assert "wrong, expired or revoked" in reply["error"]["message"]
