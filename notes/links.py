"""Changes the links and resources of a note that exists."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.locks import changing
from notes import lifecycle
from notes.drafts import MOST_LINKS, too_many_links
from notes.models import Link, Note
from notes.permissions import get_note, referenced_note, require_writer


def set_links(
    actor: Actor, note_id: int, *, add: Sequence[int] = (), drop: Sequence[int] = ()
) -> None:
    with _relinking(actor, note_id) as note:
        targets = [referenced_note(actor, target, field="related").pk for target in add]
        visible = note.links_out.filter(target__scope__in=list(actor.scopes))
        visible.filter(kind=Link.Kind.RELATED, target__in=set(drop) - set(add)).delete()
        lifecycle.attach(note, links=targets, resources=[])
        _require_few(visible.filter(kind=Link.Kind.RELATED).count())


def set_resources(actor: Actor, note_id: int, *, add: list[str], drop: list[str]) -> None:
    with _relinking(actor, note_id) as note:
        note.resources.filter(key__in=drop).delete()
        lifecycle.attach(note, links=[], resources=add)
        _require_few(note.resources.count())


@contextmanager
def _relinking(actor: Actor, note_id: int) -> Iterator[Note]:
    actor.require_member_rights()
    with changing(actor.workspace):
        note = get_note(actor, note_id)
        require_writer(actor, note)
        yield note


def _require_few(count: int) -> None:
    if count > MOST_LINKS:
        raise too_many_links()
