import json
from datetime import timedelta
from ipaddress import ip_network

import pytest
import standardwebhooks
from django.db.models import F
from django.utils import timezone

from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.projects.actions import restrict_project
from memoryportal.webhooks import actions, tasks, transport
from memoryportal.webhooks.models import Delivery, Webhook
from memoryportal.workspaces.administration import change_settings
from tests.support.cast import run_jobs
from tests.support.forms import said
from tests.support.receiver import Receiver

LIST = "webhooks/webhook/"


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def webhook(admin, receiver):
    admin.save(f"{LIST}add/", label="Chat", url=f"{receiver.url}/hooks/key")
    return Webhook.objects.get()


def events(receiver):
    run_jobs()
    return [json.loads(each.body)["event"] for each in receiver.received]


def let_time_pass():
    Job.objects.update(due_at=timezone.now())
    Webhook.objects.update(last_at=F("last_at") - timedelta(days=1))


def test_a_conflict_arrives_signed_with_a_link_and_nobodys_text(cast, admin, webhook, receiver):
    change_settings(cast.admin.actor, name="<!channel> @all", values={})
    held = cast.agent.add("Use npm", conflicts_with=cast.pin("Use pnpm"))
    run_jobs()
    [(path, headers, body)] = receiver.received
    sent = standardwebhooks.Webhook(webhook.secret).verify(body, headers)
    assert path == "/hooks/key" and sent["url"].endswith(f"/w/team/notes/{held}/")
    assert sent["url"] in sent["text"] and "contradicts" in sent["text"] and "type" not in sent
    assert not any(word in body for word in (b"npm", b"channel", b"@all", b"owner"))
    page = admin.get(f"{LIST}{webhook.pk}/change/").text
    assert "Delivered" in page and webhook.secret in page and "hooks/key" not in page


def test_what_any_member_cannot_see_sends_nothing(cast, webhook, receiver):
    restrict_project(cast.admin.actor, "api", [cast.admin.member_id, cast.owner.member_id])
    pin = cast.pin("Use pnpm")
    for place in ({"scope": "personal"}, {"project": "api"}):
        note = cast.agent.add("Use npm", conflicts_with=pin, **place)
        assert cast.agent.status(note) == "conflicted"
    mine = cast.agent.add("Mine", scope="personal", kind="fact")
    assert cast.owner.by_hand.post(f"notes/{mine}/share", project="api").status_code == 202
    cast.outsider.agent.add("Use npm", conflicts_with=cast.outsider.by_hand.add("Use pnpm"))
    assert events(receiver) == []


def test_proposals_a_full_memory_and_failures_are_announced(cast, webhook, receiver, scripted):
    mine = cast.agent.add("Mine", scope="personal")
    cast.owner.by_hand.post(f"notes/{mine}/share")

    def fail_all_filing():
        scripted.file_all = None
        while job := jobs.claim_next("test", model_ready=True):
            jobs.run(job)

    fail_all_filing()
    assert events(receiver) == ["proposal"]
    cast.agent.add("One"), cast.agent.add("Two")
    fail_all_filing()
    cast.configure(max_notes=1)
    cast.agent.post("notes", text="Three")
    assert events(receiver) == ["proposal", "job_failed", "memory_full"]


@pytest.mark.parametrize("status", [500, 302, None])
def test_a_failing_receiver_is_tried_again_and_loses_nothing(
    cast, admin, webhook, receiver, status, monkeypatch
):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.1 if status is None else 10)
    receiver.status, pauses = status, []
    actions.send_test(cast.admin.actor, webhook)
    for _attempt in range(len(tasks.PAUSES) + 1):
        let_time_pass()
        run_jobs()
        pauses += [job.due_at - timezone.now() for job in Job.objects.all()]
    assert pauses == sorted(pauses) and Delivery.objects.get().given_up
    assert (f"HTTP {status}" if status else "No answer") in admin.get(LIST).text
    assert "Failed: 1" in admin.get(LIST).text

    monkeypatch.undo()
    receiver.status = 204
    admin.act(LIST, "again", [webhook.pk])
    let_time_pass()
    run_jobs()
    assert not Delivery.objects.exists()
    assert len({(each.path, each.headers["webhook-id"]) for each in receiver.received}) == 1


def test_a_silent_receiver_gets_a_rest_between_deliveries(cast, webhook, receiver):
    receiver.status = 503
    for _ in range(5):
        actions.send_test(cast.admin.actor, webhook)
    assert events(receiver) == ["test"] and Job.objects.count() == 5


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_never_connected_to(cast, admin, receiver, settings, host):
    settings.WEBHOOK_NETWORKS = []
    url = f"http://{host}:{receiver.server_port}/"
    actions.send_test(cast.admin.actor, actions.add_webhook(cast.admin.actor, label="a", url=url))
    assert events(receiver) == [] and "private" in admin.get(LIST).text


def test_which_addresses_are_public():
    private = "10.1.2.3 100.64.0.1 169.254.0.9 0.0.0.0 224.0.0.9 ::1 :: fd00::1 fe80::1 fec0::1"
    private += " ::ffff:10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::"
    assert not any(map(transport.is_allowed, private.split()))
    assert all(map(transport.is_allowed, ["8.8.8.8", "2606:4700::1", "64:ff9b::8.8.8.8"]))


@pytest.mark.parametrize("url", ["ftp://example.com/", "example.com", "https://a:b@example.com/"])
def test_a_malformed_address_is_refused(admin, url):
    assert "http or https" in admin.save(f"{LIST}add/", label="Chat", url=url).text
    assert not Webhook.objects.exists()


def test_deleting_a_webhook_ends_what_waits(cast, admin, webhook, receiver):
    actions.send_test(cast.admin.actor, webhook)
    assert "Removed" in said(admin.go_on(admin.act(LIST, "delete", [webhook.pk])))
    assert events(receiver) == [] and "Chat" in admin.get("workspaces/change/").text
