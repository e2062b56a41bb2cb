import pytest

from tests.releases.interface import breaking_changes, current, released

GONE = object()
SCHEMAS = "openapi components schemas"
NEW_NOTE, NOTE = f"{SCHEMAS} NewNoteRequest", f"{SCHEMAS} Note"
REMEMBER = "mcp remember inputSchema"


def changed(path, value):
    interface = node = released()
    *parents, last = path.split()
    for key in parents:
        node = node[key]
    if value is GONE:
        del node[last]
    else:
        node[last] = value(node[last]) if callable(value) else value
    return interface


def test_every_released_route_and_tool_still_works_as_it_did():
    assert breaking_changes(released(), current()) == []


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("openapi paths /api/v1/me", GONE, "GET /api/v1/me is gone"),
        ("openapi paths /api/v1/notes post responses 201", GONE, "output.201 is gone"),
        ("openapi paths /api/v1/notes get parameters", [], "input.query q is gone"),
        (f"{NEW_NOTE} properties quote", GONE, "input.body.quote is gone"),
        (f"{NEW_NOTE} properties scope enum", ["personal"], "scope lost 'workspace'"),
        (f"{NEW_NOTE} properties kind enum", ["rule"], "kind is limited to choices"),
        (f"{NEW_NOTE} properties links items type", "string", "links[] has another type"),
        (f"{NEW_NOTE} properties text maxLength", 10, "text has a tighter maxLength"),
        (f"{NEW_NOTE} required", ["text", "kind"], "kind is now required"),
        (f"{NOTE} properties version", GONE, "results[].version is gone"),
        (f"{NOTE} properties text nullable", True, "text has another type"),
        (f"{NOTE} required", [], "text is now optional"),
        (f"{SCHEMAS} Source properties quote type", "object", "source.quote has another type"),
        ("mcp forget", GONE, "tool forget is gone"),
        ("mcp search annotations", {}, "search is no longer read-only"),
        (f"{REMEMBER} properties dictated type", "string", "dictated has another type"),
        (f"{REMEMBER} required", ["text", "scope"], "scope is now required"),
    ],
)
def test_a_breaking_change_is_named(path, value, said):
    assert any(said in found for found in breaking_changes(released(), changed(path, value)))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("openapi paths /api/v1/later", {"get": {"responses": {}}}),
        (f"{NEW_NOTE} properties later", {"type": "string"}),
        (f"{NEW_NOTE} properties scope enum", lambda choices: [*choices, "later"]),
        (f"{NEW_NOTE} properties text description", "Other words"),
        (f"{NEW_NOTE} required", []),
        (f"{NOTE} properties later", {"type": "string"}),
        (f"{NOTE} properties project nullable", GONE),
        ("mcp later", {"inputSchema": {"required": ["text"]}}),
        (f"{REMEMBER} properties later", {"type": "string"}),
    ],
)
def test_an_addition_breaks_nothing(path, value):
    assert breaking_changes(released(), changed(path, value)) == []
