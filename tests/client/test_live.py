"""The client against a real portal, which needs no models for this."""

import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters

from tests.client import lines

pytestmark = pytest.mark.live

# In one statement, where the gate would take half a minute.
ADD_NOTES = """
import sys, django
django.setup()
from memoryportal.workspaces.locks import changing
from notes.models import Note

pin = Note.objects.get(workspace__slug=sys.argv[1])
notes = [Note(workspace=pin.workspace, scope=pin.scope, topic=pin.topic) for _ in range(999)]
for number, note in enumerate(notes):
    note.set_text(f"Region {number} keeps its logs for a month.")
with changing(pin.workspace):
    Note.objects.bulk_create(notes)
"""


@pytest.fixture(scope="module")
def team(shared_portal):
    return shared_portal.new_team()


def test_a_thousand_notes_fit_with_the_pin_first_and_the_rest_counted(laptop, shared_portal):
    team = shared_portal.new_team()
    assert team.admin.add("Never deploy on a Friday.")["pinned"]
    assert shared_portal.run_python("-c", ADD_NOTES, team.slug).returncode == 0
    laptop.install(team.agent)
    pages = laptop.fire("SessionStart")
    assert max(map(len, pages)) < 10_000
    [first] = [page for page in pages if "run=" in page]
    assert first.index("Never deploy") < first.index("Region")
    context = "".join(pages)
    assert f"{999 - context.count('Region')} more notes were left out" in context


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_official_mcp_client_works_through_the_committed_configuration(laptop, team, mode):
    rule = "Migrations of the API are reviewed twice."
    team.admin.add(rule, scope="project", project="api")
    laptop.install(team.agent)
    entry = json.loads(laptop.read(".mcp.json"))["mcpServers"]["memoryportal"]
    launch = StdioServerParameters(
        command=entry["command"], args=entry["args"], env=laptop.environment, cwd=laptop.repository
    )

    async def converse():
        async with Client(launch, mode=mode, read_timeout_seconds=60) as client:
            await client.call_tool("whoami", {})
            return client.protocol_version, await client.call_tool("recall", {})

    version, recalled = asyncio.run(converse())
    assert version.startswith("2025" if mode == "legacy" else "2026")
    assert rule in recalled.content[0].text


def test_the_portal_takes_messages_once_the_switch_is_on(laptop, shared_portal, team):
    laptop.install(team.agent, "--tier", "full", "--send-messages")
    assert "Your switch is off" in laptop.memoryctl("doctor").stdout
    shared_portal.switch_learning_on()
    laptop.end(lines.write(laptop.folder / "a.jsonl", [lines.user(lines.RULE)]))
    assert "last session: 1 sent." in laptop.memoryctl("doctor").stdout
