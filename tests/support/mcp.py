"""The real `/mcp` endpoint in this process, on the test's own database connection."""

from unittest.mock import patch

import httpx2
from asgiref.sync import async_to_sync, sync_to_async
from django.db import transaction

from memoryportal.mcp import server


@sync_to_async
def _rolled_back(work):
    with transaction.atomic():
        result = work()
        transaction.set_rollback(True)
    return result


@async_to_sync
async def results(token, method, each_with):
    """One result for each set of parameters. No call sees what another changed."""
    app, found = server.McpApp(), []
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    client = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), headers=headers)
    with patch.object(server, "_with_database", _rolled_back):
        async with app.app.router.lifespan_context(app.app), client:
            for parameters in each_with:
                request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
                answer = await client.post("http://localhost/mcp", json=request)
                found.append(answer.json()["result"])
    return found


@async_to_sync
async def oauth_answers(token):
    """What each of OAuth's routes says to the holder of a token."""
    found, headers = [], {"Authorization": f"Bearer {token}"}
    with patch.object(server, "_with_database", _rolled_back):
        for path, app in server.oauth_routes().items():
            async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
                for method in ("GET", "POST"):
                    answer = await client.request(
                        method, f"http://localhost{path}", headers=headers
                    )
                    found.append(answer.text)
    return found
