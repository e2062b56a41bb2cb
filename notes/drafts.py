"""What a writer hands to the gate, and the same once it has been checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Invalid, NotDictated
from memoryportal.core.text import digest
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Scope, ScopeKind
from notes import validators
from notes.ends import stated_end
from notes.models import Kind, Run, Source
from notes.paths import clean_globs
from notes.placements import Placement
from notes.recall.runs import get_run

MOST_LINKS = limits.LINKS


@dataclass(frozen=True)
class Origin:
    """A file and a line, a card and a comment, or a conversation."""

    channel: Source.Channel
    place: str = ""
    spot: str = ""
    url: str = ""


@dataclass(frozen=True, kw_only=True)
class Draft:
    text: str
    scope: str | None = None
    project: str | None = None
    kind: str = ""
    rationale: str = ""
    topic: str = ""
    dictated: bool = False
    quote: str = ""
    run: int | None = None
    resources: Sequence[str] = ()
    links: Sequence[int] = ()
    supersedes: int | None = None
    conflicts_with: int | None = None
    idempotency_key: str = ""
    origin: Origin | None = None
    paths: Sequence[str] = ()
    expires_at: datetime | str | None = None
    placement: Placement = field(default_factory=Placement)
    # The repository whose file it is to follow.
    follows: str = ""
    # If it is, "until Friday" in its text sets its end. Not so for a file's line or a shared copy.
    is_just_written: bool = True


@dataclass(frozen=True, kw_only=True)
class CleanDraft:
    text: str
    scope: Scope
    kind: Kind | None
    rationale: str
    topic: str
    resources: list[str]
    source: Source
    pinned: bool
    notices: list[str]
    paths: list[str] = field(default_factory=list)
    expires_at: datetime | None = None
    placement: Placement = field(default_factory=Placement)
    follows: str = ""


def too_many_links() -> Invalid:
    return Invalid(
        _("A note takes at most %(limit)d links and as many resources.") % {"limit": MOST_LINKS}
    )


def clean(actor: Actor, draft: Draft) -> CleanDraft:
    """Everything that can be refused without holding the workspace's lock."""
    actor.require_member_rights()
    text, quote = validators.text(draft.text), validators.quote(draft.quote)
    kind, rationale = validators.kind(draft.kind), validators.rationale(draft.rationale)
    topic = validators.topic_name(draft.topic)
    resources = [validators.resource_key(key) for key in draft.resources]
    if max(len(draft.resources), len(draft.links)) > MOST_LINKS:
        raise too_many_links()
    run = get_run(actor, draft.run) if draft.run else None

    dictated = draft.dictated and not actor.is_person
    if dictated and not quote:
        raise Invalid(_("A dictated note needs the person's own words in quote."))
    if run and run.mode == Run.Mode.CHAT and not actor.is_person and not dictated:
        raise NotDictated(
            _("In a chat, save only what the person tells you to, with dictated and their quote.")
        )

    project = actor.project(draft.project)
    if run and not project and draft.scope == ScopeKind.PROJECT:
        project = run.project
    scope = actor.scope_for(draft.scope, project)
    if actor.is_person:
        actor.require_manager(scope.pk)
    notices = []
    if dictated and not actor.member_manages(scope.pk):
        notices.append(_("Saved as an ordinary note: only an admin's word pins a shared one."))

    source = Source(**Source.fields_for(actor), run=run, quote=quote, dictated=dictated)
    source.client = (run and run.client) or source.client
    if origin := draft.origin:
        source.channel, source.url = origin.channel, validators.place(origin.url)
        source.place, source.spot = validators.place(origin.place), validators.place(origin.spot)
    if draft.idempotency_key:
        source.retry_key = digest(actor.member.pk, draft.idempotency_key)
        source.request_digest = digest(scope.pk, text)
    end = validators.end(draft.expires_at)
    if not end and draft.is_just_written and (end := stated_end(actor.workspace, text)):
        notices.append(
            _("The note ends on %(day)s, as its text says. To keep it, take its end away.")
            % {"day": end.date()}
        )
    return CleanDraft(
        text=text,
        scope=scope,
        kind=kind,
        rationale=rationale,
        topic=topic,
        resources=resources,
        source=source,
        pinned=(actor.is_person or dictated) and actor.member_manages(scope.pk),
        notices=notices,
        paths=clean_globs(draft.paths),
        expires_at=end and end.astimezone(UTC),
        placement=draft.placement.cleaned(),
        follows=validators.place(draft.follows),
    )
