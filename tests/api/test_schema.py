import re

from django.core.management import call_command

from tests.support.routes import api_routes


def test_the_schema_is_valid_and_has_every_route(db, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    paths = client.get("/api/v1/schema").json()["paths"]
    documented = {(method.upper(), path) for path in paths for method in paths[path]}
    served = {(method, f"/api/v1/{path}") for method, path in api_routes(id="{id}", key="{key}")}
    assert documented == served


def test_the_reference_loads_nothing_from_elsewhere(db, client):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/v1/docs").text)
    assert len(addresses) > 2
    for address in addresses:
        assert address.startswith("/") and client.get(address).status_code == 200
