"""Past a limit the refusal is short, and what is broken in one place costs nothing else."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from rest_framework import serializers

from memoryportal.core import limits
from memoryportal.core.errors import RateLimited
from memoryportal.core.serializers import Input, Items
from memoryportal.learning.models import Message
from memoryportal.workspaces import rate_limits, tokens
from memoryportal.workspaces.models import Allowance
from notes.models import Run
from tests.support.cast import refusal

HALF_AN_EMOJI = "\ud83d"


@pytest.mark.parametrize(
    ("path", "field", "rest"),
    [
        ("notes", "links", {"text": "x"}),
        ("notes", "resources", {"text": "x"}),
        ("messages", "messages", {"channel": "chat", "thread": "t"}),
        ("runs/1/finish", "learnings", {}),
        ("runs/1/finish", "feedback", {}),
        ("imports/preview", "files", {}),
        ("vault/files", "known", {}),
    ],
)
def test_a_list_of_300_000_is_refused_in_a_line(cast, path, field, rest):
    body = json.dumps(rest | {field: [0] * 300_000}, separators=",:").encode()
    response = cast.agent.send("POST", path, body)
    assert response.status_code == 400 and len(response.content) < 200
    assert f"{field} takes at most" in response.text


def test_every_list_in_a_request_has_a_limit():
    modules = [module for name, module in sys.modules.items() if name.endswith(".serializers")]
    shapes = [v for m in modules for v in vars(m).values() if isinstance(v, type)]
    fields = [f for s in shapes if issubclass(s, Input) for f in s().fields.values()]
    lists = [f for f in fields if isinstance(f, serializers.ListField | serializers.ListSerializer)]
    assert len(lists) > 20
    assert [field.field_name for field in lists if not isinstance(field, Items)] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"files": ' + b"[" * 40 + b"]" * 40 + b"}", "nested too deeply"),
        (b'{"files": [' + b"[]," * 600_000 + b"[]]}", "1,000,000 values"),
        (b'{"files": [' + b"0," * 40_000 + b"0]}", "must be a JSON object"),
        (b'{"files": [], "project": "' + b"x" * 200_000 + b'"}', "100,000 characters"),
    ],
    ids=["deep", "wide", "faulty", "long"],
)
def test_a_body_of_the_wrong_shape_is_refused_in_a_line(cast, body, cause):
    response = cast.agent.send("POST", "imports/preview", body)
    assert response.status_code == 400 and len(response.content) < 200 and cause in response.text


def test_an_import_over_a_megabyte_is_read_and_one_of_too_many_items_is_not(cast):
    def preview(text):
        files = [{"path": f"{n}/AGENTS.md", "text": text} for n in range(3)]
        return cast.agent.post("imports/preview", files=files)

    assert len(preview(f"- Tabs\n\n<!-- {'x' * 400_000} -->").json()["new"]) == 3
    assert "more than 200000 items" in preview("- a\n" * 100_000).text


def test_past_the_limit_on_runs_memory_still_comes(cast, monkeypatch, settings):
    settings.WRITE_RATE = 600
    monkeypatch.setattr(limits, "RUNS_AN_HOUR", 2)
    monkeypatch.setattr(rate_limits, "_turns", {})
    cast.pin("Use pnpm")
    runs = [cast.agent.run(session=name) for name in "abca"]
    assert [bool(run["id"]) for run in runs] == [True, True, False, True]
    assert "Use pnpm" in runs[2]["context"] and Run.objects.count() == 2


def test_the_archive_cannot_grow_without_end(cast, monkeypatch):
    monkeypatch.setattr(limits, "STORED_NOTES_PER_PLACE", 2)
    cast.configure(max_notes=1, max_followed_notes=1)
    for number in range(4):
        cast.agent.delete(f"notes/{cast.agent.add(f'Note {number}')}")
    assert refusal(cast.agent.post("notes", text="More", scope="workspace")) == (409, "memory_full")


def test_repeating_a_note_adds_no_resources_past_its_limit(cast):
    for turn in range(2):
        answer = cast.agent.submit("Use pnpm", resources=[f"card:{turn}-{n}" for n in range(40)])
    assert len(answer["note"]["resources"]) == 50 and "at most 50" in answer["message"]


def test_half_an_emoji_costs_only_itself(cast):
    cast.pin("Use pnpm")
    run = cast.agent.run(query=f"pnpm {HALF_AN_EMOJI}")
    assert "Use pnpm" in run["context"] and cast.agent.texts(q="pnpm\0") == ["Use pnpm"]
    messages = [{"id": n, "text": text} for n, text in enumerate([f"Hi{HALF_AN_EMOJI}", "Bye"])]
    cast.agent.post("messages", channel="chat", thread="t", messages=messages)
    assert list(Message.objects.values_list("text", flat=True)) == ["Hi", "Bye"]
    ending = cast.agent.post(f"runs/{run['id']}/finish", learnings=[HALF_AN_EMOJI, "Use ruff"])
    assert [each["outcome"] for each in ending.json()["learnings"]] == ["refused", "created"]


@pytest.mark.parametrize("path", ["notes", "topics", "skeleton", "conflicts"])
def test_a_mistyped_parameter_is_named(cast, path):
    response = cast.agent.get(path, scpe="personal")
    assert refusal(response) == (400, "invalid") and "scpe" in response.text


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
    stated = {int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", page)}
    stated |= {number * limits.MEGABYTE for number in stated}
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, value in values.items() if value not in stated] == []


def test_web_processes_share_one_limit_on_writes(cast, monkeypatch, settings):
    settings.WRITE_RATE, processes, allowed = 120, [{}, {}, {}], 0
    token = tokens.from_header(f"Bearer {cast.agent.token}")
    for number in range(200):
        monkeypatch.setattr(rate_limits, "_turns", processes[number % 3])
        with suppress(RateLimited):
            rate_limits.count_write(token)
            allowed += 1
    assert allowed == 120
    Allowance.objects.update(ends=0)
    rate_limits.count_write(token)
