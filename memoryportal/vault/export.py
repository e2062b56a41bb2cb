"""Renders a vault. The portal keeps nothing about one: the vault says which files it has."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

from django.db.models import Q

from memoryportal.formats import vault_layout
from memoryportal.judge.words import fold
from memoryportal.vault import note_file, overviews, project_files
from memoryportal.vault.identity import mark_of
from memoryportal.workspaces.actor import Actor
from notes.models import Link, Note, NoteQuerySet, NoteResource
from notes.placements import Placement

NAME_WORDS, NAME_LENGTH = 7, 48


@dataclass(frozen=True, kw_only=True)
class Known:
    """A file that the vault has."""

    path: str
    hash: str = ""
    note: int | None = None
    # A personal note that began as this file stays in the vault without being asked for.
    born_here: bool = False
    extra: str = ""


class File(NamedTuple):
    path: str
    content: str
    note: int | None = None


class Difference(NamedTuple):
    write: list[File]
    remove: list[str]


def difference(
    actor: Actor,
    *,
    known: Sequence[Known] = (),
    taken: Collection[str] = (),
    personal: bool = False,
) -> Difference:
    """What brings the vault up to date. `taken` has the names of its other files."""
    actor.require_member_rights()
    notes = Note.objects.visible_to(actor)
    if not personal:
        born_here = [file.note for file in known if file.born_here]
        notes = notes.filter(Q(scope__owner=None) | Q(pk__in=born_here))
    listed = list(notes.order_by("pk").prefetch_related("topic"))
    names = _names(listed, known, taken)

    extras = {file.note: file.extra for file in reversed(known)}
    files = list(_note_files(actor, notes, listed, names, extras))
    files += starmap(File, overviews.files(actor, notes, listed, names))
    files += starmap(File, project_files.files(actor))
    files = [
        file._replace(content=vault_layout.with_plain_newlines(file.content)) for file in files
    ]

    hashes = {file.path: file.hash for file in known}
    return Difference(
        write=[
            file for file in files if vault_layout.blob_id(file.content) != hashes.get(file.path)
        ],
        remove=sorted(hashes.keys() - {file.path for file in files}),
    )


def _names(notes: list[Note], known: Sequence[Known], taken: Collection[str]) -> dict[int, str]:
    """A note keeps the name that it has. Of two that claim one, the first in `known` wins."""
    names: dict[int, str] = {}
    used, unnamed = set(), {note.pk: note for note in notes}
    for file in known:
        name = vault_layout.name_of(file.path)
        if file.note in unnamed and vault_layout.name_key(name) not in used:
            names[unnamed.pop(file.note).pk] = name
            used.add(vault_layout.name_key(name))
    used |= set(map(vault_layout.name_key, taken))
    for note in unnamed.values():
        words = re.findall(r"[^\W_]+", fold(note.text))[:NAME_WORDS]
        name = f"{'-'.join(words)[:NAME_LENGTH].strip('-') or 'note'}-{note.pk}"
        while vault_layout.name_key(name) in used:
            name += "-2"
        names[note.pk] = name
        used.add(vault_layout.name_key(name))
    return names


def _note_files(
    actor: Actor,
    notes: NoteQuerySet,
    listed: list[Note],
    names: dict[int, str],
    extras: dict[int | None, str],
) -> Iterator[File]:
    related, resources = defaultdict(list), defaultdict(list)
    links = Link.objects.filter(origin__in=notes, kind=Link.Kind.RELATED).order_by("pk")
    for origin, target in links.values_list("origin", "target"):
        if target in names:
            related[origin].append(names[target])
    for note_id, key in NoteResource.objects.filter(note__in=notes).values_list("note", "key"):
        resources[note_id].append(key)

    mark, scopes = mark_of(actor.workspace), actor.scopes
    for note in listed:
        scope = scopes[note.scope_id]
        file = note_file.NoteFile(
            text=note.text,
            id=note.pk,
            workspace=mark,
            kind=note.kind,
            topic=note.topic.name,
            scope=scope.kind.value,
            project=scope.project.slug if scope.project else "",
            status=note.status,
            pinned=note.pinned,
            confirmed=note.confirmed,
            created=note.created_at.date().isoformat(),
            rationale=note.rationale,
            related=tuple(related[note.pk]),
            superseded_by=names.get(note.superseded_by_id or 0, ""),
            resources=tuple(resources[note.pk]),
            paths=tuple(note.paths),
            expires_at=note_file.written(note.expires_at),
            placement=Placement.of(note),
            extra=extras.get(note.pk, ""),
        )
        folder = vault_layout.ARCHIVE if note.is_retired else vault_layout.NOTES
        yield File(f"{folder}/{names[note.pk]}.md", note_file.render(file), note.pk)
