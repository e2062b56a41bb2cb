import base64
import secrets

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Invalid
from memoryportal.core.text import clean_name
from memoryportal.webhooks import tasks
from memoryportal.webhooks.models import Delivery, Webhook
from memoryportal.workspaces import changes
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Change


class _Address(URLValidator):
    # Inside a company's network, a name may have no dot.
    regex = r"https?://[^\s/@?#]+(?:[/?]\S*)?\Z"
    max_length = 1_000


def add_webhook(actor: Actor, *, label: str, url: str) -> Webhook:
    """Where the address leads is checked at each delivery, since that can change."""
    actor.require_admin()
    try:
        _Address()(url)
    except ValidationError:
        raise Invalid(
            _("Give an http or https address, without a user name."), field="url"
        ) from None
    with locked(actor.workspace):
        if actor.workspace.webhooks.count() >= (most := limits.WEBHOOKS_A_WORKSPACE):
            raise Invalid(_("A workspace has at most %(most)d webhooks.") % {"most": most})
        webhook = actor.workspace.webhooks.create(
            label=clean_name(label, field="label", limit=60),
            url=url,
            secret="whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
            language=translation.get_language() or settings.LANGUAGE_CODE,
        )
        changes.record(actor.workspace, webhook, Change.Kind.ADDED, by=actor)
    return webhook


def delete_webhook(actor: Actor, webhook: Webhook) -> None:
    actor.require_admin()
    with locked(actor.workspace):
        changes.record(actor.workspace, webhook, Change.Kind.DELETED, by=actor)
        webhook.delete()


@transaction.atomic
def send_test(actor: Actor, webhook: Webhook) -> None:
    actor.require_admin()
    tasks.queue(webhook.deliveries.create(event=Delivery.Event.TEST, path="/"))


@transaction.atomic
def send_again(actor: Actor, webhook: Webhook) -> None:
    actor.require_admin()
    for delivery in webhook.deliveries.filter(given_up=True):
        delivery.attempts, delivery.given_up = 0, False
        delivery.save()
        tasks.queue(delivery)


def announce(workspace_id: int, event: Delivery.Event, path: str) -> None:
    """Call it in the transaction that makes the change."""
    for webhook in Webhook.objects.filter(workspace=workspace_id):
        tasks.queue(webhook.deliveries.create(event=event, path=path))
