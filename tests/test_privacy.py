"""Plants a marker word, then visits every registered URL as someone who must never see it."""

import re
from functools import partial
from itertools import product
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.contrib.auth.models import Permission
from django.db import transaction
from guardian.shortcuts import assign_perm, remove_perm

from conflicts.models import Conflict
from memoryportal.background.models import Job
from memoryportal.oauth import clients, grants
from memoryportal.projects.actions import rename_project, restrict_project
from memoryportal.pull_requests.actions import save_inlet
from memoryportal.workspaces.permissions import VIEW
from memoryportal.workspaces.tokens import issue_token
from notes.models import Link, Note
from tests.admin.rows import LISTS
from tests.support import mcp
from tests.support.cast import refusal
from tests.support.forms import Admin
from tests.support.routes import fill, patterns
from topics.models import Topic

MARKER = "xylophant"
ADMIN = "/manage/"
# Asks for the marker's notes in every way, without saying the marker.
QUERY = {"q": "planted", "status": "all", "resource": "card:1", "limit": 1000}


def query_for(view):
    """An endpoint refuses the parameters that it does not know."""
    shapes = getattr(getattr(view, "cls", None), "queries", ())
    known = {name for shape in shapes for name in shape().fields} or QUERY
    return urlencode({name: value for name, value in QUERY.items() if name in known})


def plant(person, *, shared_pin, **fields):
    """The marker in every stored field, in an active, an archived and a conflicted note."""
    extras = {
        "rationale": f"because {MARKER}",
        "quote": f"said {MARKER}",
        "resources": ["card:1", f"card:{MARKER}"],
        "links": [shared_pin],
        "kind": "fact",
        "topic": "Code",
        **fields,
    }
    active = person.agent.add(f"Planted first {MARKER}", **extras)
    person.agent.patch(f"notes/{active}", text=f"Planted edited {MARKER}")
    person.by_hand.post(f"notes/{active}/pin")
    person.agent.delete(f"notes/{person.agent.add(f'Planted archived {MARKER}', **extras)}")
    message = {"id": "1", "text": f"Planted message {MARKER}"}
    person.agent.post("messages", channel="chat", thread="t", messages=[message])
    person.agent.add(f"Planted held {MARKER}", conflicts_with=shared_pin, **extras)


def leaks(visitor):
    """The requests whose answers hold the marker."""
    note_ids = list(Note.objects.values_list("pk", flat=True))
    conflict_ids = list(Conflict.objects.values_list("pk", flat=True))
    topic_ids = list(Topic.objects.filter(notes__isnull=False).values_list("pk", flat=True))
    values = {
        "int": sorted({*note_ids, *conflict_ids, *topic_ids}),
        "slug": ["team", "elsewhere"],
        "path": ["card:1"],
        "str": ["card:1", "api"],
    }
    bodies = [
        {},
        {"keep": "both"},
        {"query": "planted"},
        {"text": "Planted", "links": note_ids[-1:]},
    ]
    token, person_token, browser = visitor.agent.client, visitor.by_hand.client, visitor.browser
    htmx = {"headers": {"HX-Request": "true", "HX-Target": "results"}}

    found = set()
    for route, view in patterns():
        if ADMIN in route:
            continue
        urls, query = list(fill(route, values)), query_for(view)
        # With its slash, an API route leads to the view that gets every id without one.
        for url in urls[-1:] if route.startswith("/api/") and route.endswith("/") else urls:
            requests = [(browser.get, url, {}), (browser.get, f"{url}?{query}", htmx)]
            if url.startswith("/api/"):
                requests += [(token.get, url, {}), (token.get, f"{url}?{query}", {})]
                json = {"content_type": "application/json"}
                requests += [(person_token.post, url, {"data": body, **json}) for body in bodies]
                for send in (person_token.patch, person_token.put, person_token.delete):
                    requests.append((send, url, {"data": {}, **json}))
            elif "logout" not in url:
                requests.append((browser.post, url, {"data": {"action": "edit"}}))
            for send, address, options in requests:
                if holds_marker(send, address, **options):
                    found.add(route)
    assert browser.get("/").url.startswith("/w/"), "the visitor was signed out on the way"
    return found | admin_leaks(visitor) | mcp_leaks(visitor, note_ids)


def holds_marker(send, *arguments, **options):
    with transaction.atomic():
        response = send(*arguments, **options)
        transaction.set_rollback(True)
    assert response.status_code < 500, arguments
    return MARKER.encode() in response.getvalue() or MARKER in str(response.headers)


def admin_leaks(visitor):
    """Every admin route with the id of every row, hidden or not, and every action on them all."""
    browser, found = visitor.browser, set()
    for route, view in patterns():
        if ADMIN not in route:
            continue
        model_admin = getattr(view, "model_admin", None)
        ids = list(model_admin.model.objects.values_list("pk", flat=True)) if model_admin else []
        for url in fill(route, {"slug": ["team", "elsewhere"], "path": ids}):
            requests = [(browser.get, url, {}), (browser.get, url, {"q": "planted"})]
            requests.append(
                (browser.post, url, {"conflict": Conflict.objects.latest("pk").pk, "keep": "both"})
            )
            if route.endswith(f"/{model_admin and model_admin.opts.model_name}/"):
                requests += [(browser.get, url, {name: "all"}) for name in ("status", "state")]
                for action in model_admin.actions or ():
                    chosen = {
                        "action": getattr(action, "__name__", action),
                        "_selected_action": ids,
                    }
                    requests.append((partial(browser.post, follow=True), url, chosen))
            if any(holds_marker(*request) for request in requests):
                found.add(route)
    return found


def mcp_leaks(visitor, note_ids):
    """Every tool, with arguments taken from its own definition, through the real endpoint."""
    values = {"query": ["planted"], "resource": ["card:1"], "id": note_ids, "text": ["Planted"]}
    values |= {"status": ["active", "archived", "conflicted"], "project": ["", "api"]}
    token, calls = visitor.agent.token, []
    for tool in mcp.results(token, "tools/list", [{}])[0]["tools"]:
        names = [name for name in tool["inputSchema"]["properties"] if name in values]
        for chosen in product(*(values[name] for name in names)):
            calls.append({"name": tool["name"], "arguments": dict(zip(names, chosen, strict=True))})
    answers = zip(calls, mcp.results(token, "tools/call", calls), strict=True)
    return {f"/mcp {call['name']}" for call, result in answers if MARKER in str(result)}


@pytest.fixture
def personal(cast):
    pin = cast.pin("A shared pin", topic="Code")
    plant(cast.owner, shared_pin=pin, scope="personal")
    return pin


@pytest.mark.sweep
@pytest.mark.parametrize("visitor", ["teammate", "admin", "superuser", "outsider"])
def test_a_personal_note_shows_on_no_route(cast, personal, visitor):
    assert leaks(getattr(cast, visitor)) == set()


@pytest.mark.sweep
def test_the_same_visit_does_find_it_for_its_owner(cast, personal):
    assert leaks(cast.owner) >= {
        "/api/v1/notes",
        "/api/v1/notes/<int:id>/history",
        "/api/v1/runs",
        "/api/v1/rules",
        "/api/v1/skeleton",
        "/api/v1/conflicts",
        "/w/<slug:slug>/",
        "/my-data/download/",
        "/w/<slug:slug>/notes/<int:note_id>/",
        *(f"/mcp {tool}" for tool in ("whoami", "recall", "search", "open", "rules_for")),
    }


@pytest.mark.sweep
def test_not_even_an_admins_own_personal_note_shows_in_the_admin(cast):
    plant(cast.admin, shared_pin=cast.pin("A shared pin"), scope="personal")
    assert admin_leaks(cast.admin) == set()


@pytest.fixture
def restricted(cast):
    """The marker in the project's name, card, log, runs, notes and all that waits for a person."""
    pin, agent = cast.pin("A shared pin", topic="Code"), cast.agent
    assert cast.teammate and cast.superuser
    plant(cast.owner, shared_pin=pin, project="api")
    agent.patch("projects/api/card", purpose=f"Planted {MARKER}")
    agent.post("projects/api/log", text=f"Planted {MARKER}", commit="a" * 40)
    agent.run(project="api", client=MARKER)
    offered = agent.add(f"Planted offer {MARKER}", scope="personal")
    cast.owner.by_hand.post(f"notes/{offered}/share", project="api")
    ids = [agent.add(f"Planted {n} {MARKER}", project="api", kind="fact") for n in range(3)]
    Link.objects.create(origin_id=ids[0], target_id=ids[1], kind=Link.Kind.DOUBTS)
    Note.objects.filter(pk=ids[2]).update(status="stale")
    issue_token(cast.owner.actor, project="api")
    save_inlet(cast.admin.actor, None, label=MARKER, host=MARKER, project="api", agents="")
    rename_project(cast.admin.actor, "api", name=f"Project {MARKER}")
    restrict_project(cast.admin.actor, "api", [cast.admin.member_id, cast.owner.member_id])


@pytest.mark.sweep
@pytest.mark.parametrize("visitor", ["teammate", "superuser"])
def test_a_restricted_project_shows_on_no_route_of_the_others(cast, restricted, visitor):
    assert leaks(getattr(cast, visitor)) == set()


@pytest.mark.sweep
def test_the_same_visit_of_the_admin_does_find_it_for_a_chosen_admin(cast, restricted):
    found = {
        route.partition(ADMIN)[2].replace("<path:object_id>/", "")
        for route in admin_leaks(cast.admin)
    }
    lists = ["notes/note/", "notes/proposal/", "notes/run/", "conflicts/conflict/"]
    lists += ["conflicts/doubt/", "workspaces/project/", "pull_requests/inlet/"]
    others = ["", "notes/note/history/", "notes/noteevent/", "workspaces/change/"]
    assert found >= {*lists, *(f"{each}change/" for each in lists), *others}


def test_what_an_operator_switches_on_shows_nothing_hidden(cast, restricted, settings):
    """These answer 404 in the visits above, and OAuth's own routes are not Django's."""
    settings.METRICS_TOKEN, settings.OAUTH_RESOURCE = "scrape", f"{settings.BASE_URL}/mcp"
    plant(cast.owner, shared_pin=cast.pin("Another pin"), scope="personal")
    metrics = cast.teammate.browser.get("/metrics", headers={"Authorization": "Bearer scrape"})
    assert "memoryportal_open_conflicts 0.0" in metrics.text and MARKER not in metrics.text

    answers = mcp.oauth_answers(cast.teammate.agent.token)
    assert len(answers) == 12 and MARKER not in "".join(answers)

    client_id, back = str(uuid4()), "https://client.example/"
    clients.register({"client_id": client_id, "redirect_uris": [back]})
    asked = {"request": grants.seal(client_id, {"redirect_uri": back})}
    pages = [each.browser.get("/consent/", asked).text for each in (cast.owner, cast.teammate)]
    assert [MARKER in page for page in pages] == [True, False]


def test_hidden_notes_change_no_count_in_the_admin(cast):
    def figures():
        pages = (admin.get(path) for path in ("", *LISTS))
        return [re.findall(r"(\d+)(?: in all| notes?<|</span></h2>)", p.text) for p in pages]

    pin, admin = cast.pin("A shared pin", topic="Code"), Admin(cast.superuser)
    restrict_project(cast.admin.actor, "api", [cast.admin.member_id, cast.owner.member_id])
    assert cast.owner.agent and cast.owner.by_hand
    before = figures()
    for fields in ({"scope": "personal"}, {"project": "api"}):
        plant(cast.owner, shared_pin=pin, **fields)
    cast.agent.run(project="api")
    Job.objects.exclude(subject_id=pin).exclude(task="measure_pins").update(failure="KeyError")
    Note.objects.exclude(pk=pin).filter(status="active").update(status="stale")
    assert figures() == before and any(before)


@pytest.mark.sweep
def test_one_workspace_shows_on_no_route_of_another(cast):
    pin = cast.pin(f"Planted pin {MARKER}", topic=f"Topic {MARKER}")
    plant(cast.admin, shared_pin=pin, scope="workspace")
    cast.outsider.user.is_superuser = cast.outsider.user.is_staff = True
    cast.outsider.user.save()
    assert leaks(cast.outsider) == set()


def test_no_other_vault_gets_a_personal_note_by_asking_or_by_naming_its_id(cast, personal):
    ids = Note.objects.values_list("pk", flat=True)
    known = [{"path": f"notes/{pk}.md", "note": pk, "born_here": True} for pk in ids]

    def gets_marker(person):
        response = person.by_hand.post("vault/files", personal=True, known=known)
        assert response.status_code == 200
        return MARKER in response.text

    visitors = (cast.teammate, cast.admin, cast.superuser, cast.outsider)
    assert [gets_marker(person) for person in (cast.owner, *visitors)] == [True] + [False] * 4


def test_a_hidden_note_answers_exactly_as_a_missing_one(cast, personal):
    hidden, admin = Note.objects.filter(text__contains=MARKER).first().pk, cast.admin.by_hand

    def answers(note_id):
        responses = [
            admin.get(f"notes/{note_id}"),
            admin.patch(f"notes/{note_id}", text="New"),
            admin.delete(f"notes/{note_id}"),
            admin.post(f"notes/{note_id}/pin"),
            cast.admin.agent.post(f"notes/{note_id}/restore"),
            admin.post("notes", text="New", links=[note_id]),
            admin.post("notes", text="New", supersedes=note_id),
            admin.post("notes", text="New", conflicts_with=note_id),
            cast.admin.browser.get(f"/w/team/notes/{note_id}/"),
        ]
        return [(response.status_code, response.content) for response in responses]

    assert answers(hidden) == answers(987654)


def test_a_hidden_note_is_in_no_count_link_flag_or_hint(cast, personal):
    admin = cast.admin.agent
    pin = admin.note(personal)
    assert (pin["links"], pin["flagged"], admin.events(personal)) == ([], False, ["created"])
    assert "disputed" not in admin.context()
    assert sum(topic["note_count"] for topic in admin.results("topics")) == 1
    assert admin.results("conflicts") == admin.results("notifications") == []
    assert admin.submit(f"Planted edited {MARKER}", kind="fact")["outcome"] == "created"
    cast.configure(max_notes=1)
    response = cast.teammate.by_hand.post("notes", text="Planted")
    assert (refusal(response), response.json()["error"]["nearest"]) == ((409, "memory_full"), [])


def test_no_grant_opens_a_personal_scope(cast, personal):
    user = cast.superuser.user
    assign_perm(VIEW, user, Note.objects.filter(text__contains=MARKER).first().scope)
    user.user_permissions.set(Permission.objects.all())
    assert cast.superuser.by_hand.texts(status="all") == ["A shared pin"]


def test_guardian_decides_who_sees_a_shared_scope(cast):
    scope = Note.objects.get(pk=cast.agent.add("In the project", project="api")).scope
    assert cast.agent.texts() == ["In the project"]
    remove_perm(VIEW, cast.workspace.member_group, scope)
    assert cast.agent.texts() == []
    assign_perm(VIEW, cast.owner.user, scope)
    assert "In the project" in cast.agent.context(project="api")
