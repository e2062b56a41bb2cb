"""A person takes back or amends what they taught: "forget that", "make it 60"."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from conflicts.candidates import closest_to
from memoryportal.background import local_models
from memoryportal.judge.prose import as_sentence
from memoryportal.judge.verdicts import Hearing
from memoryportal.learning.folders import paths_in
from memoryportal.learning.remarks import Occasion, submit
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from memoryportal.workspaces.models import Notification
from memoryportal.workspaces.notifications import notify
from notes import deletion, lifecycle
from notes.drafts import Draft
from notes.models import Note, Source

# An older note is read beside the message only if their words or meanings are this close.
LEAST_CLOSENESS = 0.3


class Revision(NamedTuple):
    note: Note
    # Blank if the note is withdrawn.
    text: str
    message: str


def find(
    hearing: Hearing, message: str, occasion: Occasion, last_taught: Sequence[int]
) -> list[Revision]:
    """It takes the model, so call it outside the lock."""
    if not (actor := occasion.actor()):
        return []
    said = Q(dictated=True) | Q(channel__in=[*Source.SPOKEN, Source.Channel.RUN], quote__gt="")
    sources = Source.objects.filter(said, note=OuterRef("pk"), member=actor.member)
    if not hearing.changes_a_named:
        sources = sources.filter(place=occasion.origin.place)
    taught = Note.objects.visible_to(actor).live().in_detail()
    if occasion.confined:
        taught = taught.filter(scope__project=occasion.project)

    last = list(taught.filter(pk__in=last_taught))
    older = closest_to(message, taught.filter(Exists(sources)), actor.workspace, LEAST_CLOSENESS)
    for notes in (older, last) if hearing.changes_a_named else (last, older):
        read = ((note, local_models.judge.require().revise(note.text, message)) for note in notes)
        if found := [Revision(note, text, message) for note, text in read if text != note.text]:
            return found if notes is last else found[:1]
    return []


def apply(revisions: Sequence[Revision], occasion: Occasion, *, erase: bool) -> list[Note | None]:
    """Returns the amended notes. With `erase`, what was just learned leaves no trace."""
    amended: list[Note | None] = []
    for revision in revisions:
        note, actor = lifecycle.unchanged(revision.note), occasion.actor()
        if not (note and actor) or note.is_retired:
            continue
        if not _is_theirs(note, actor):
            notify([actor.member], Notification.Kind.NOT_WITHDRAWN, note.pk)
            continue
        with changing(actor.workspace):
            if erase and not note.sources.exclude(place=occasion.origin.place).exists():
                deletion.erase(actor, note)
                transaction.on_commit(deletion.leave_no_trace)
            elif erase or not revision.text:
                lifecycle.archive(note, actor=actor, dismissed=False)
            else:
                amended.append(_amend(note, revision, actor, occasion))
    return amended


def _is_theirs(note: Note, actor: Actor) -> bool:
    """A message reaches us through an agent, so it changes no more than a dictation could."""
    may_change = not note.pinned or (note.dictated and actor.member_manages(note.scope_id))
    others = note.sources.filter(~Q(member=actor.member) | Q(channel=Source.Channel.FILE))
    return may_change and not others.exists()


def _amend(note: Note, revision: Revision, actor: Actor, occasion: Occasion) -> Note | None:
    text, project = as_sentence(revision.text), note.scope.project
    draft = Draft(
        text=text,
        quote=revision.message[: Source.QUOTE_LIMIT],
        kind=note.kind if note.kind_stated else "",
        scope=note.scope.kind,
        project=project.slug if project else None,
        paths=paths_in(text, about_code=project is not None),
        dictated=note.pinned,
        origin=occasion.origin,
    )
    new = submit(actor, draft, asked=True)
    if new and new != note and not new.is_retired:
        lifecycle.supersede(note, new, actor=actor)
    return new
