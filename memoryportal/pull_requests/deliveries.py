"""Checks a delivery, and hands it to learning as an event of the pull request's card."""

import hmac
from datetime import timedelta
from urllib.parse import parse_qs

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from memoryportal.core.errors import Forbidden, Invalid, NotFound, Refusal
from memoryportal.core.forms import uuid_of
from memoryportal.learning import cards
from memoryportal.learning.models import CardEvent
from memoryportal.pull_requests import payloads
from memoryportal.pull_requests.models import Account, Inlet
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Token

# A card, and with it the memory of its events, is kept for longer than this.
OLDEST = timedelta(days=14)


class Outcome(TextChoices):
    TAKEN = "taken", gettext_lazy("Taken in")
    REPEATED = "repeated", gettext_lazy("Received before")
    STRANGER = "stranger", gettext_lazy("Not stored: no member has named that account")
    IGNORED = "ignored", gettext_lazy("Nothing to learn from")
    REFUSED = "refused", gettext_lazy("Refused: the sender's list of deliveries says why")


def receive(key: str, *, event: str, signature: str, body: bytes) -> Outcome:
    inlets = Inlet.objects.select_related("admin__workspace", "admin__user", "project")
    if not (inlet := inlets.filter(key=uuid_of(key)).first()):
        raise NotFound(_("There is nothing at this address."))
    expected = "sha256=" + hmac.new(inlet.secret.encode(), body, "sha256").hexdigest()
    if not hmac.compare_digest(expected.encode(), signature.encode(errors="replace")):
        raise Forbidden(_("The signature is missing or wrong. Copy the secret again."))
    try:
        outcome = Outcome.IGNORED if event == "ping" else _take(inlet, event, body)
    except Refusal:
        _record(inlet, Outcome.REFUSED)
        raise
    _record(inlet, outcome)
    return outcome


def _take(inlet: Inlet, event: str, body: bytes) -> Outcome:
    members = Member.objects.current()
    if not members.filter(pk=inlet.admin_id, role=Member.Role.ADMIN).exists():
        raise Forbidden(_("Whoever set this up is no admin now. Another must save it again."))
    # GitHub sends a form unless it is told otherwise.
    form = parse_qs(body.decode(errors="replace")) if body.startswith(b"payload=") else {}
    if not (said := payloads.read(event, form.get("payload", [body])[0])):
        return Outcome.IGNORED
    if said.host != inlet.host:
        raise Invalid(_("This address is for %(host)s only.") % {"host": inlet.host})
    if said.at < timezone.now() - OLDEST:
        raise Invalid(_("The event is more than %(days)d days old.") % {"days": OLDEST.days})

    accounts = Account.objects.filter(workspace=inlet.workspace_id, member__in=members)
    kind, author = said.type, ""
    if said.login in inlet.agent_logins:
        if kind != CardEvent.Type.COMMENT:
            return Outcome.IGNORED
        kind = CardEvent.Type.AGENT_REPLY
    elif account := accounts.filter(host=inlet.host, login=said.login).first():
        author = account.member.user.username
    else:
        return Outcome.STRANGER
    if kind == CardEvent.Type.COMMENT and not said.text.strip():
        return Outcome.IGNORED
    is_new = cards.receive(
        Actor(inlet.admin, Token.Kind.INTEGRATION, inlet.label),
        said.card,
        type=kind,
        id=said.id,
        author=author,
        text=said.text if author else "",
        url=said.url,
        project=inlet.project.slug if inlet.project else "",
    )
    return Outcome.TAKEN if is_new else Outcome.REPEATED


def _record(inlet: Inlet, outcome: Outcome) -> None:
    Inlet.objects.filter(pk=inlet.pk).update(last_at=timezone.now(), last_outcome=outcome)
