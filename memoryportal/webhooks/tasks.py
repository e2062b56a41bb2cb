"""Delivers in the background, signed as Standard Webhooks describes."""

import json
from datetime import datetime, timedelta

import standardwebhooks
from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation

from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.webhooks import transport
from memoryportal.webhooks.models import Delivery, Webhook

PAUSES = [timedelta(minutes=minutes) for minutes in (0.25, 1, 5, 30, 120, 360, 720)]


def queue(delivery: Delivery, due_at: datetime | None = None) -> None:
    jobs.enqueue(
        deliver,
        delivery.pk,
        workspace_id=delivery.webhook.workspace_id,
        priority=Job.Priority.FILING,
        needs_model=False,
        due_at=due_at,
    )


def deliver(delivery_id: int) -> None:
    waiting = Delivery.objects.select_related("webhook__workspace").filter(given_up=False)
    if not (delivery := waiting.filter(pk=delivery_id).first()):
        return
    webhook, now = delivery.webhook, timezone.now()
    # Or a hundred deliveries to a silent receiver would take all of the worker's time.
    if webhook.last_problem and webhook.last_at and now < (rested := webhook.last_at + PAUSES[0]):
        queue(delivery, rested)
        return
    body, message_id = _body(delivery), f"msg_{delivery.key.hex}"
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Memory Portal",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(message_id, now, body),
    }
    _settle(delivery, transport.post(webhook.url, headers, body.encode()))


@transaction.atomic
def _settle(delivery: Delivery, problem: str) -> None:
    now, row = timezone.now(), Delivery.objects.filter(pk=delivery.pk)
    Webhook.objects.filter(pk=delivery.webhook_id).update(last_at=now, last_problem=problem)
    if not problem:
        row.delete()
        return
    row.update(attempts=delivery.attempts + 1, given_up=delivery.attempts >= len(PAUSES))
    if delivery.attempts < len(PAUSES):
        queue(delivery, now + PAUSES[delivery.attempts])


def _body(delivery: Delivery) -> str:
    """Slack and Mattermost show `text`. The latter takes a field named "type" for its own."""
    # The slug, since a name could hold a chat's mark-up or call everyone.
    slug, link = delivery.webhook.workspace.slug, settings.BASE_URL + delivery.path
    with translation.override(delivery.webhook.language):
        text = f"`{slug}` {delivery.get_event_display()} {link}"
    details = {"event": delivery.event, "timestamp": delivery.at.isoformat(), "workspace": slug}
    return json.dumps({"text": text, **details, "url": link})
