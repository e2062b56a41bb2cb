"""A limited token is sent to every route and tool, with whatever might change something."""

import re
from datetime import timedelta
from io import StringIO
from itertools import product

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from memoryportal.mcp import dispatch
from memoryportal.mcp.tools import TOOLS
from memoryportal.mcp.visits import Visit
from memoryportal.projects.models import Card, LogEntry
from memoryportal.vault.identity import mark_of
from memoryportal.workspaces import tokens
from memoryportal.workspaces.models import Project, Token
from notes.models import Note, Resource, Source
from tests.support.cast import Api, refusal, run_jobs
from tests.support.routes import api_routes
from topics.models import Topic

MARKER = "xylophant"
# What reading leaves behind.
TRACES = {"Run", "RunEntry", "Greeting", "SetUpOffer", "Token", "Allowance"}
PLACES = [{}, {"scope": "workspace"}, {"scope": "personal"}, {"project": "web"}, {"project": "api"}]


def limited(person, **limits):
    return Api(tokens.issue_token(person.actor, **limits))


@pytest.fixture
def planted(cast):
    """The marker in all of the project "web". The admin has notes in every kind of scope."""
    agent = cast.admin.agent
    pin = cast.pin("A shared pin")
    ids = [pin, agent.add("Held", conflicts_with=pin), agent.add("Mine", scope="personal")]
    ids += [agent.add("Shared", kind="fact", quote="My words"), agent.add("Own", project="api")]
    ids += [agent.add(f"Planted {MARKER}", project="web", kind="fact", resources=["card:1"])]
    agent.add(f"Personal {MARKER}", project="web", scope="personal", kind="fact")
    agent.patch("projects/web/card", purpose=MARKER)
    agent.post("projects/web/log", text=MARKER, commit="a" * 40)
    agent.send("PUT", "resources/card:1", {"project": "web"})
    agent.run(project="web", session="s")
    return ids


def bodies_for(path, cast, ids):
    file = {"path": "AGENTS.md", "text": "- Always be new"}
    vault = {"workspace": mark_of(cast.workspace)}
    changes = [
        {"path": "notes/a.md", "content": f"{top}New"}
        for top in ("", "---\nscope: workspace\n---\n")
    ]
    changes += [
        {"path": "notes/a.md", "note": pk, **edit}
        for pk in ids
        for edit in ({}, {"content": "New"})
    ]
    by_route = {
        "notes": [{"text": "New", **place} for place in PLACES]
        + [{"text": "New", "supersedes": pk, **place} for pk in ids[2:4] for place in PLACES[1:3]],
        "runs": [{}, {"project": "web"}, {"session": "s"}],
        "runs/sync": [{}, {"project": "web"}, {"session": "s", "full": ids}],
        "messages": [
            {"channel": "chat", "thread": "t", "messages": [{"id": 1, "text": "Hi"}], **place}
            for place in ({}, {"project": "web"})
        ],
        "imports/notes": [
            {"notes": [{"file": "a", "line": 1, "text": "New", **p}]} for p in PLACES
        ],
        "imports/links": [{"links": [{"note": pk, "targets": ids[:1]} for pk in ids[1:]]}],
        "imports/follow": [{"files": [file], **place} for place in ({}, *PLACES[3:])],
        "imports/preview": [{"files": [file]}],
        "vault/files": [{"personal": True}],
        "vault/changes": [vault | {"attempt": "1", "changes": [change]} for change in changes],
        "vault/links": [vault | {"changes": [{"note": pk, "add": ids[:1]} for pk in ids[1:]]}],
    }
    others = [{}, {"text": "New"}, {"topic": "Code"}, {"name": "New"}, {"keep": "both"}]
    others += [{"project": "api"}, {"purpose": "New"}, {"text": "New", "commit": "b" * 40}]
    return by_route.get(path, [*others, {"learnings": [{"text": "New", "scope": "workspace"}]}])


def walk(cast, api, ids, state):
    """The requests and tools that changed `state`, and those that showed the marker."""
    before, changed, showed = state(), set(), set()

    written = []

    def noting(execute, sql, *arguments):
        written.extend(re.findall(r"^(?:INSERT|UPDATE|DELETE)", sql))
        return execute(sql, *arguments)

    def attempt(name, send):
        with transaction.atomic(), connection.execute_wrapper(noting):
            written.clear()
            answer = send()
            changed.update([name] * bool(written and state() != before))
            showed.update([name] * (MARKER in answer))
            transaction.set_rollback(True)

    run, conflict = cast.admin.member.runs.get().pk, api.results("conflicts")[0]["id"]
    by_start = {"notes": ids, "runs": [run], "conflicts": [conflict]}
    by_start["topics"] = [Topic.objects.named(cast.workspace, "Code").pk]
    for method, route in api_routes(id="{id}", key="{key}"):
        keys = ["card:1"] if route.startswith("resources") else ["web", "api"]
        own_ids = by_start.get(route.partition("/")[0], [0])
        for path in {route.format(id=pk, key=key) for pk, key in product(own_ids, keys)}:
            takes_none = method in ("GET", "DELETE") or (route.count("/") == 2 and "notes" in route)
            for body in [None] if takes_none else bodies_for(route, cast, ids):
                attempt(f"{method} {route}", lambda: api.send(method, path, body).text)  # noqa: B023

    token = tokens.from_header(f"Bearer {api.token}")
    values = {"id": ids, "text": ["New"], "query": ["planted"], "resource": ["card:1"]}
    values |= {"project": ["", "web"], "scope": [None, "workspace"]}
    for name, tool in TOOLS.items():
        names = [each for each in values if each in tool.model_fields]
        for chosen in product(*(values[each] for each in names)):
            call = Visit(token, "", "", ""), name, dict(zip(names, chosen, strict=True))
            attempt(name, lambda: str(dispatch.call(*call)))  # noqa: B023
    return changed, showed


def everything():
    ours = (
        m
        for m in apps.get_models()
        if m.__module__.startswith(("notes", "topics", "conflicts", "memoryportal"))
    )
    return [list(m.objects.order_by("pk").values()) for m in ours if m.__name__ not in TRACES]


def outside_api():
    notes = Note.objects.filter(Q(scope__project=None) | Q(scope__project__slug="web"))
    rows = [
        Source.objects.filter(note__in=notes),
        Topic.objects.exclude(name="New"),
        Project.objects,
    ]
    rows += [model.objects.filter(project__slug="web") for model in (Card, LogEntry, Resource)]
    fields = [field.attname for field in Note._meta.fields if field.name != "stamp"]
    links = notes.values_list("pk", "links_out")
    return [list(notes.values(*fields)), list(links), *(list(each.values()) for each in rows)]


@pytest.mark.sweep
def test_a_read_only_token_reads_everywhere_and_changes_nothing(cast, planted):
    api = limited(cast.admin, kind="person", read_only=True)
    changed, showed = walk(cast, api, planted, everything)
    assert changed == set()
    assert showed >= {"GET notes", "POST runs", "POST runs/sync", "POST vault/files", "recall"}
    assert refusal(api.post("notes", text="New")) == (403, "forbidden")


@pytest.mark.sweep
@pytest.mark.parametrize("kind", ["agent", "person"])
def test_a_token_for_one_project_sees_no_other_and_changes_nothing_outside(cast, planted, kind):
    api = limited(cast.admin, kind=kind, project="api")
    assert walk(cast, api, planted, outside_api) == (set(), set())


@pytest.mark.sweep
def test_the_same_walk_does_both_without_the_limit(cast, planted):
    changed, showed = walk(cast, cast.admin.by_hand, planted, outside_api)
    writers = {"POST notes", "PATCH notes/{id}", "DELETE notes/{id}/quotes", "PATCH topics/{id}"}
    writers |= {f"POST imports/{name}" for name in ("notes", "links", "follow")}
    writers |= {
        "POST vault/changes",
        "POST vault/links",
        "POST conflicts/{id}/resolve",
        "PUT resources/{key}",
    }
    writers |= {"POST runs/{id}/finish", "POST projects/{key}/log", "remember", "update", "forget"}
    assert changed >= writers
    assert showed >= {"GET notes/{id}", "GET projects/{key}/card", "POST runs", "search", "open"}


def test_a_token_for_one_project_works_there_without_naming_it(cast, scripted):
    cast.pin("For everyone")
    cast.pin("For the API", project="api")
    api = limited(cast.owner, project="api")
    assert api.get("me").json()["project"] == "api" and api.run()["full"] == 2
    note = api.post("notes", text="Mine").json()["note"]
    assert (note["scope"], note["project"]) == ("personal", "api")
    scripted.mark("Answer in French", instruction=True)
    api.post(
        "messages", channel="chat", thread="t", messages=[{"id": 1, "text": "Answer in French"}]
    )
    run_jobs()
    assert Note.objects.get(text__startswith="Answer").scope.project.slug == "api"


def test_the_command_makes_a_limited_token_that_ends(cast):
    limits = ["--expires", "30", "--read-only", "--project", "api"]
    call_command("addtoken", "owner", "--workspace", "team", *limits, stdout=(out := StringIO()))
    api, token = Api(out.getvalue().strip()), Token.objects.get()
    assert (token.expires_at - timezone.now()).days == 29
    assert api.get("me").json().items() >= {"read_only": True, "project": "api"}.items()
    Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert refusal(api.get("me")) == (401, "unauthorized") and "expired" in api.get("me").text
    assert "Expired" in cast.owner.browser.get("/w/team/tokens/").text
