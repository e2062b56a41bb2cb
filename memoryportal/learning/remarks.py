"""Hands a remark that the model found to the gate."""

import re
from dataclasses import dataclass

from memoryportal.core.errors import HoldsSecret, NoProject, Refusal, TooLong
from memoryportal.judge.prose import as_sentence, typed
from memoryportal.judge.verdicts import Remark
from memoryportal.judge.words import fold
from memoryportal.learning.folders import paths_in
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Member, Notification, Project, ScopeKind, Token
from memoryportal.workspaces.notifications import notify
from notes import gate
from notes.ceiling import WorkspaceFull
from notes.drafts import Draft, Origin
from notes.models import Kind, Note, Source

# So that a long session shares the worker with everything else.
MESSAGES_A_TURN = 4
WHY_NOT = {
    TooLong: Notification.Kind.TOO_LONG,
    HoldsSecret: Notification.Kind.HELD_SECRET,
    NoProject: Notification.Kind.NO_PROJECT,
    WorkspaceFull: Notification.Kind.MEMORY_FULL,
}
_REQUEST = re.compile(
    r"""(?:^|[.!?¶,]\ ) (?:(?:please|pls|and|also|(?:can|could)\ you),?\ ){0,3}
      (?: remember | memori[sz]e | keep\ in\ mind | (?:don['’]?t|do\ not)\ forget | make\ a\ note
        | (?:save|add|commit)\ (?:this\ |that\ )?to\ (?:your\ )?memory
        | merk\ dir | recuerda | retiens ) \b (?!\ (?:when|how|what|me)\b)
    | \b(?: unutma | hatirla | aklinda\ (?:tut|olsun|bulunsun) | hafizana\ (?:al|yaz|kaydet)
          | not\ (?:al|et) ) (?=\ ?(?:[.,:;!¶]|ki\b|$))""",
    re.VERBOSE,
)


@dataclass(frozen=True, kw_only=True)
class Occasion:
    """Who said it, and where."""

    member: Member
    client: str
    project: Project | None
    origin: Origin
    run_id: int | None = None
    confined: bool = False

    def actor(self) -> Actor | None:
        """Learning has the rights of the person's agent, for as long as they are a member."""
        members = Member.objects.current().select_related("workspace", "user")
        member = members.filter(pk=self.member.pk).first()
        return Actor(member, Token.Kind.AGENT, self.client) if member else None


def keep(remark: Remark, occasion: Occasion, *, dictated: bool) -> Note | None:
    """A person hears of it if their instruction is not kept."""
    if not (actor := occasion.actor()) or not remark.may_be_kept:
        return None
    project = occasion.project
    if remark.shared:
        scope = ScopeKind.PROJECT if project else ScopeKind.WORKSPACE
    else:
        scope = ScopeKind.PERSONAL
        stays = occasion.confined or occasion.origin.channel == Source.Channel.CODING
        project = project if stays else None
    draft = Draft(
        text=remark.reworded or as_sentence(remark.words),
        paths=paths_in(remark.words, about_code=occasion.project is not None),
        quote=remark.quote if len(remark.quote) <= Source.QUOTE_LIMIT else remark.words,
        kind=_kind(remark),
        scope=scope,
        project=project.slug if project else None,
        dictated=dictated,
        run=occasion.run_id,
        origin=occasion.origin,
    )
    return submit(actor, draft, asked=dictated or remark.to_remember)


def submit(actor: Actor, draft: Draft, *, asked: bool) -> Note | None:
    try:
        note = gate.submit_found(actor, draft).note
    except Refusal as refusal:
        if asked:
            notify([actor.member], WHY_NOT.get(type(refusal), Notification.Kind.NOT_LASTING))
        return None
    if asked and note.dismissed:
        notify([actor.member], Notification.Kind.PUT_AWAY, note.pk)
    return note


def asks_to_remember(message: str) -> bool:
    """By its wording alone, so that a request which the model passes over still gets an answer."""
    return bool(_REQUEST.search(fold(typed(message))))


def _kind(remark: Remark) -> str:
    if not remark.is_instruction:
        return Kind.FACT
    return "" if remark.to_remember else Kind.RULE
