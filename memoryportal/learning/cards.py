"""Takes in a task tracker's events, and evaluates a card's comments when it is quiet."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from memoryportal.background import jobs, local_models
from memoryportal.background.models import Job
from memoryportal.core.errors import Invalid
from memoryportal.learning import texts
from memoryportal.learning.advice import advised
from memoryportal.learning.card_rules import sort_comments
from memoryportal.learning.models import CardEvent, TaskCard
from memoryportal.learning.remarks import MESSAGES_A_TURN, Occasion, keep
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import locked
from memoryportal.workspaces.models import Member, Project, Workspace
from notes import validators
from notes.drafts import Origin
from notes.models import Source

_WITH_A_COMMENT = (CardEvent.Type.COMMENT, CardEvent.Type.RETURNED)


def receive(
    actor: Actor,
    key: str,
    *,
    type: str,
    id: str,
    author: str = "",
    text: str = "",
    url: str = "",
    item: str = "",
    project: str = "",
    final: bool = False,
) -> bool:
    """Return whether the event is new. A comment by someone who is no member is not taken."""
    actor.require_integration()
    texts.require_length(text)
    if type == CardEvent.Type.COMMENT and not (author.strip() and text.strip()):
        raise Invalid(_("A comment needs its author and its text."))
    key, in_project = validators.resource_key(key), _project(actor, project)
    member = _member_named(actor.workspace, author) if type in _WITH_A_COMMENT else None
    details = {"item": texts.label(item), "url": _link(url), "author": member}
    details["text"] = texts.own_words(text) if member else ""

    with transaction.atomic():
        cards = TaskCard.objects.select_for_update(no_key=True)
        card, _created = cards.get_or_create(workspace=actor.workspace, key=key)
        _event, new = card.events.get_or_create(type=type, label=texts.label(id), defaults=details)
        if new or final:
            card.client, card.project = actor.client, in_project or card.project
            card.quiet_at = timezone.now()
            if not final:
                card.quiet_at += timedelta(seconds=actor.workspace.quiet_seconds)
            card.save()
            _queue(card, card.quiet_at)
    return new and (member is not None or type != CardEvent.Type.COMMENT)


def evaluate(card_id: int) -> None:
    found = TaskCard.objects.select_related("workspace", "project")
    if not (card := found.filter(pk=card_id).first()):
        return
    if card.quiet_at > timezone.now():
        _queue(card, card.quiet_at)
        return
    comments = sort_comments(
        list(card.events.all()), timedelta(seconds=card.workspace.quiet_seconds)
    )
    card.events.filter(pk__in=[comment.pk for comment in comments.closed]).update(text="")
    due = [comment for comment in comments.answered if comment.text]
    for comment in due[:MESSAGES_A_TURN]:
        _evaluate_comment(comment, card)
    if due:
        _queue(card)


def _evaluate_comment(comment: CardEvent, card: TaskCard) -> None:
    assert comment.author
    remarks = advised(local_models.judge.require().hear(comment.text), comment.text)
    origin = Origin(Source.Channel.CARD, card.key, comment.label, comment.url)
    occasion = Occasion(
        member=comment.author, client=card.client, project=card.project, origin=origin
    )
    with locked(card.workspace):
        if card.events.filter(pk=comment.pk, text=comment.text).update(text=""):
            for remark in remarks:
                # Only the tracker vouches for the author, so nothing is pinned.
                keep(remark, occasion, dictated=False)


def _queue(card: TaskCard, due_at: datetime | None = None) -> None:
    priority = Job.Priority.FILING
    jobs.enqueue(
        evaluate, card.pk, workspace_id=card.workspace_id, priority=priority, due_at=due_at
    )


def _member_named(workspace: Workspace, author: str) -> Member | None:
    """By user name, or else by an e-mail address that only one member has."""
    if not (name := author.strip()):
        return None
    members = workspace.members.current()
    for field in ("user__username", "user__username__iexact", "user__email__iexact"):
        if len(found := members.filter(**{field: name})) == 1:
            return found[0]
    return None


def _project(actor: Actor, slug: str) -> Project | None:
    """An integration sees no project, so its member's view decides."""
    if not slug:
        return None
    if project := actor.as_agent().find_project(slug):
        return project
    raise Invalid(_("project is unknown."))


def _link(url: str) -> str:
    url = validators.place(url)
    if url and not url.lower().startswith(("http://", "https://")):
        raise Invalid(_("url must be an http or https address."))
    return url
