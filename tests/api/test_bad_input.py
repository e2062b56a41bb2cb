import json

import pytest
from django.apps import apps

from tests.support.cast import refusal
from tests.support.made_up import password
from tests.support.tables import tables_holding

BAD_NOTES = [
    (b'{"text": "unfinished', 400, "invalid", "not valid JSON"),
    (b'{"text": "\xfe\xfd"}', 400, "invalid", "UTF-8"),
    (b"[" * 100_000, 400, "invalid", "nested"),
    (b"", 400, "invalid", "text"),
    (["a list"], 400, "invalid", "JSON object"),
    (b"null", 400, "invalid", "JSON object"),
    ({"text": None}, 400, "invalid", "text"),
    ({"text": 5}, 400, "invalid", "text: Must be a string"),
    ({"text": ["a"]}, 400, "invalid", "text: Must be a string"),
    ({"text": " \n\u200b"}, 400, "invalid", "text is empty"),
    ({"text": "a\x00b"}, 400, "invalid", "Null"),
    ({"text": "a\x1b[2Jb"}, 400, "invalid", "control character"),
    ({"text": "a\ud800b"}, 400, "invalid", "Surrogate"),
    ({"text": "x" * 501}, 400, "too_long", "501 characters"),
    ({"text": "x", "quote": "x" * 2_001}, 400, "too_long", "quote"),
    ({"text": "x", "topic": "x" * 61}, 400, "too_long", "topic"),
    ({"text": "x", "project": "nowhere"}, 400, "invalid", "api, web"),
    ({"text": "x", "scope": "project"}, 400, "invalid", "needs a project"),
    ({"text": "x", "scope": "workspace", "project": "api"}, 400, "invalid", "takes no project"),
    ({"text": "x", "scope": "galaxy"}, 400, "invalid", "scope: Must be one of"),
    ({"text": "x", "scope": {"a": 1}}, 400, "invalid", "scope"),
    ({"text": "x", "kind": "poem"}, 400, "invalid", "kind must be one of"),
    ({"text": "x", "dictated": "maybe"}, 400, "invalid", "dictated"),
    ({"text": "x", "run": True}, 400, "invalid", "run"),
    ({"text": "x", "run": 10**30}, 400, "invalid", "run"),
    ({"text": "x", "links": [987654]}, 400, "invalid", "links"),
    ({"text": "x", "links": "1"}, 400, "invalid", "links"),
    ({"text": "x", "resources": [None]}, 400, "invalid", "resources[0]"),
    ({"text": "x", "scoep": "workspace"}, 400, "invalid", "scoep"),
    ({"text": "x", "pinned": True}, 403, "forbidden", "pinned"),
    ({"text": "x" * 1_100_000}, 413, "too_large", "1 MB"),
]


def row_counts():
    stored = (
        m for m in apps.get_models() if m._meta.app_label in ("notes", "topics", "background")
    )
    return {model: model.objects.count() for model in stored}


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"), BAD_NOTES, ids=[ascii(row[0])[:50] for row in BAD_NOTES]
)
def test_a_bad_note_is_refused_with_its_cause_and_nothing_is_stored(
    cast, body, status, code, cause
):
    before = row_counts()
    response = cast.agent.send("POST", "notes", body)
    assert refusal(response) == (status, code)
    assert cause in response.json()["error"]["message"]
    assert row_counts() == before


@pytest.mark.parametrize(
    "body",
    [
        {"project": "nowhere"},
        {"mode": "dance"},
        {"max_chars": 0},
        {"session": "\x00"},
        {"client": 1},
    ],
)
def test_a_bad_run_is_refused_by_field(cast, body):
    response = cast.agent.send("POST", "runs", body)
    assert refusal(response) == (400, "invalid")
    assert next(iter(body)) in response.json()["error"]["message"]


@pytest.mark.parametrize("name", ["topic", "project", "kind"])
def test_nul_in_a_query_string_is_refused(cast, name):
    assert refusal(cast.agent.get("notes", **{name: "a\x00"})) == (400, "invalid")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it_is_read(cast, encoding):
    body = json.dumps({"text": "Işık"}, ensure_ascii=False).encode(encoding)
    assert cast.agent.send("POST", "notes", body).json()["note"]["text"] == "Işık"


def test_unknown_routes_ids_and_methods_get_the_error_shape(cast):
    assert refusal(cast.agent.get("nothing")) == (404, "not_found")
    assert refusal(cast.agent.get(f"notes/{10**30}")) == (404, "not_found")
    assert refusal(cast.agent.delete("me")) == (405, "method_not_allowed")


@pytest.mark.parametrize("frame", ["export DB_PASSWORD={}", "veritabanı şifresi {}"])
def test_a_secret_is_refused_in_every_stored_field_and_never_echoed(cast, caplog, frame):
    secret = frame.format(password())
    note_id = cast.agent.add("Rotate passwords monthly")
    attempts = [
        *(
            ("POST", "notes", {"text": "x", f: secret})
            for f in ("text", "rationale", "quote", "topic")
        ),
        ("POST", "notes", {"text": "x", "resources": [secret]}),
        *(("PATCH", f"notes/{note_id}", {f: secret}) for f in ("text", "rationale", "topic")),
        *(("POST", "topics", {"name": "x", f: secret}) for f in ("name", "description")),
        ("POST", "runs", {"client": secret}),
        ("PUT", f"resources/{secret}", {}),
    ]
    for attempt in attempts:
        response = cast.agent.send(*attempt)
        assert refusal(response) == (400, "secret"), attempt
        assert password() not in response.text
    for field in ("kind", "scope", "project", secret):
        assert password() not in cast.agent.post("notes", text="x", **{field: secret}).text
    cast.agent.run(session=secret, query=secret)
    assert password() not in caplog.text
    assert tables_holding(password()) == []
