"""Hands a remark that the model found to the gate."""

from contextlib import suppress
from dataclasses import dataclass

from memoryportal.core.errors import HoldsSecret, Invalid, TooLong
from memoryportal.judge.prose import as_sentence
from memoryportal.judge.verdicts import Remark
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Project, ScopeKind, Token
from notes import gate
from notes.drafts import Draft, Origin
from notes.models import Kind, Source

# So that a long session shares the worker with everything else.
MESSAGES_A_TURN = 4


@dataclass(frozen=True, kw_only=True)
class Occasion:
    """Who said it, and where."""

    member: Member
    client: str
    project: Project | None
    origin: Origin
    run_id: int | None = None


def keep(remark: Remark, occasion: Occasion, *, dictated: bool) -> None:
    """Learning has an agent's rights. What the gate refuses is dropped, as nobody can be asked."""
    members = Member.objects.current().select_related("workspace", "user")
    member = members.filter(pk=occasion.member.pk).first()
    if not member or not remark.may_be_kept:
        return
    project = occasion.project
    if remark.shared:
        scope = ScopeKind.PROJECT if project else ScopeKind.WORKSPACE
    else:
        scope = ScopeKind.PERSONAL
        project = project if occasion.origin.channel == Source.Channel.CODING else None
    draft = Draft(
        text=as_sentence(remark.words),
        quote=remark.quote if len(remark.quote) <= Source.QUOTE_LIMIT else remark.words,
        kind=_kind(remark),
        scope=scope,
        project=project.slug if project else None,
        dictated=dictated,
        run=occasion.run_id,
        origin=occasion.origin,
    )
    with suppress(TooLong, HoldsSecret, Invalid):
        gate.submit_found(Actor(member, Token.Kind.AGENT, occasion.client), draft)


def _kind(remark: Remark) -> str:
    if not remark.is_instruction:
        return Kind.FACT
    return "" if remark.to_remember else Kind.RULE
