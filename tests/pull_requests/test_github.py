"""Payloads have the fields that we read, as GitHub's published schemas name them."""

import hmac
import json
from datetime import timedelta
from itertools import count
from urllib.parse import urlencode

import pytest
from django.test import Client
from django.utils import timezone

from memoryportal.background.models import Job
from memoryportal.learning.models import CardEvent, TaskCard
from memoryportal.pull_requests.models import Account, Inlet
from memoryportal.workspaces.actions import remove_member, set_role
from notes.models import Note
from tests.support.cast import refusal, run_jobs

LIST, PULL, RULE = (
    "pull_requests/inlet/",
    "https://github.com/acme/shop/pull/7",
    "We use httpx here",
)
IDS = count(1)


@pytest.fixture
def inlet(cast, admin, scripted):
    details = {"host": "https://GitHub.com/acme", "project": "api", "agents": "@Helper[bot]"}
    admin.save(f"{LIST}add/", label="Shop", **details)
    cast.owner.browser.post("/w/team/profile/", {"host": "github.com", "login": "Owner-GH"})
    scripted.mark(RULE, instruction=True, shared=True)
    return Inlet.objects.get()


def payload(event, login, text, *, state="commented", days_ago=0, action=None):
    number, at = next(IDS), (timezone.now() - timedelta(days=days_ago)).isoformat()
    words = {"id": number, "body": text, "html_url": f"{PULL}#r{number}", "user": {"login": login}}
    thread, sent = {"html_url": PULL, "number": 7, "updated_at": at}, {"sender": {"login": login}}
    if event == "pull_request_review":
        sent |= {
            "action": action or "submitted",
            "review": words | {"state": state, "submitted_at": at},
        }
    else:
        sent |= {"action": action or "created", "comment": words | {"created_at": at}}
    if event == "issue_comment":
        return event, sent | {"issue": thread | {"pull_request": {"html_url": PULL}}}
    return event, sent | {"pull_request": thread}


def deliver(inlet, event, sent, *, secret=None, as_form=False):
    body = sent if isinstance(sent, bytes) else json.dumps(sent).encode()
    body = urlencode({"payload": body}).encode() if as_form else body
    signature = "sha256=" + hmac.new((secret or inlet.secret).encode(), body, "sha256").hexdigest()
    headers = {"X-GitHub-Event": event, "X-Hub-Signature-256": signature}
    kind = "application/x-www-form-urlencoded" if as_form else "application/json"
    client = Client(enforce_csrf_checks=True)
    return client.post(f"/hooks/pull-requests/{inlet.key}", body, kind, headers=headers)


def learned():
    TaskCard.objects.update(quiet_at=timezone.now())
    Job.objects.update(due_at=timezone.now())
    run_jobs()
    return list(Note.objects.values_list("text", "scope__project__slug", "sources__url"))


@pytest.mark.parametrize("as_form", [False, True])
@pytest.mark.parametrize("event", ["pull_request_review_comment", "issue_comment"])
def test_an_answered_comment_becomes_one_note_however_often_it_comes(inlet, event, as_form):
    comment = payload(event, "owner-gh", f"Why requests again? {RULE}")
    answers = [deliver(inlet, *comment, as_form=as_form).json()["accepted"] for _ in range(2)]
    assert answers == [1, 0] and learned() == []
    deliver(inlet, *payload(event, "helper[bot]", "Changed it"))
    assert learned() == [(f"{RULE}.", "api", comment[1]["comment"]["html_url"])]
    assert deliver(inlet, *comment).json()["accepted"] == 0 and len(learned()) == 1


def test_a_request_for_changes_counts_and_an_approval_closes(inlet):
    review = "pull_request_review"
    deliver(inlet, *payload(review, "owner-gh", RULE))
    deliver(inlet, *payload(review, "owner-gh", None, state="approved"))
    deliver(inlet, *payload("issue_comment", "helper[bot]", "Thanks"))
    assert learned() == []
    deliver(inlet, *payload(review, "owner-gh", RULE, state="changes_requested"))
    assert len(learned()) == 1


def test_a_stranger_or_a_former_member_leaves_nothing(cast, admin, inlet):
    remove_member(cast.owner.member)
    for login in ("stranger", "admin", "owner-gh"):
        for state in ("commented", "changes_requested", "approved"):
            answer = deliver(inlet, *payload("pull_request_review", login, RULE, state=state))
            assert (answer.status_code, answer.json()["accepted"]) == (202, 0)
    assert not TaskCard.objects.exists() and "no member has named" in admin.get(LIST).text


def test_bad_deliveries_are_refused_and_store_nothing(cast, inlet):
    event, good = payload("issue_comment", "owner-gh", RULE)
    assert refusal(deliver(inlet, event, good, secret="wrong")) == (403, "forbidden")
    assert Inlet.objects.get().last_at is None
    elsewhere = json.dumps(good).replace("github.com", "git.example.com").encode()
    for bad in [
        ("push", good),
        ("", good),
        (event, b"[" * 100_000),
        (event, b"\xff"),
        (event, good | {"sender": None}),
        (event, elsewhere),
        payload(event, "owner-gh", RULE, days_ago=15),
    ]:
        assert refusal(deliver(inlet, *bad)) == (400, "invalid")
    assert refusal(deliver(inlet, *payload(event, "owner-gh", "x" * 2**20))) == (413, "too_large")
    set_role(cast.teammate.member, admin=True)
    set_role(cast.admin.member, admin=False)
    assert refusal(deliver(inlet, event, good)) == (403, "forbidden")
    assert not CardEvent.objects.exists()


def test_what_teaches_nothing_is_acknowledged(inlet):
    event, on_an_issue = payload("issue_comment", "owner-gh", RULE)
    del on_an_issue["issue"]["pull_request"]
    edit = payload(event, "owner-gh", RULE, action="edited")
    for sent in [("ping", {"zen": "…"}), (event, on_an_issue), edit]:
        assert deliver(inlet, *sent).status_code == 202
    assert not CardEvent.objects.exists()


def test_an_account_is_one_members_until_an_admin_frees_it(cast, admin, inlet):
    def claim():
        named = {"host": "github.com", "login": "owner-gh"}
        return cast.teammate.browser.post("/w/team/profile/", named).status_code

    assert "owner-gh (owner)" in admin.get(f"{LIST}{inlet.pk}/change/").text and claim() == 400
    admin.act("workspaces/member/", "forget_accounts", [cast.owner.member_id])
    assert claim() == 302 and Account.objects.get().member == cast.teammate.member
