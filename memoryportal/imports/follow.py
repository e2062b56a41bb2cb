"""Brings the notes of a repository's instruction files in line with those files."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from django.utils.translation import gettext as _

from memoryportal.core.errors import Forbidden, Invalid, MemoryFull, Refusal
from memoryportal.formats.remotes import same
from memoryportal.imports import actions, readers
from memoryportal.imports.items import Item, Skipped
from memoryportal.imports.matches import Match, Matcher
from memoryportal.imports.preview import within_limit, without_repeats
from memoryportal.imports.validators import vetted
from memoryportal.workspaces.actor import Actor
from memoryportal.workspaces.models import Scope, ScopeKind
from notes import ceiling, file_actions, gate, validators
from notes.models import Note, Status
from notes.placements import Placement, wording_of

# Stands for a repository that has no remote address.
UNNAMED = "."
# A request ends well before a proxy gives up on it, and the next one goes on.
SECONDS = 20


class Action(StrEnum):
    ADDED = "added"
    EDITED = "edited"
    MOVED = "moved"
    ADOPTED = "adopted"
    RESTORED = "restored"
    BOTH_KEPT = "both_kept"
    ARCHIVED = "archived"
    LET_GO = "let_go"


@dataclass(frozen=True)
class Change:
    action: Action
    item: Item | None = None
    match: Match | None = None

    @property
    def note(self) -> Note | None:
        return self.match.note if self.match else None


@dataclass(frozen=True)
class Entry:
    action: Action
    file: str
    line: int | None
    note_id: int | None


@dataclass
class Report:
    changes: list[Entry] = field(default_factory=list)
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    refused: list[Skipped] = field(default_factory=list)
    # Changes for which this request had no time.
    remaining: int = 0


def follow(
    actor: Actor,
    files: Mapping[str, str],
    *,
    project: str | None = None,
    repository: str = "",
    beside_others: bool = False,
    pinned: bool = False,
    check: bool = False,
) -> Report:
    """`files` are all of the repository's. With `check`, nothing is changed."""
    actor.require_member_rights()
    in_project = actor.project(project)
    scope = actor.scope_for(ScopeKind.PROJECT if in_project else ScopeKind.WORKSPACE, in_project)
    if pinned and not actor.manages(scope.pk):
        raise Forbidden(_("Pinning takes a person token, and for shared notes an admin's."))
    # Following a file is not vouching for each of its lines.
    follower = Follower(actor if pinned else actor.as_agent(), scope, repository, beside_others)
    changes = follower.plan(follower.read(files))
    if check:
        follower.report.changes = [_entry(change, change.note) for change in changes]
    else:
        follower.carry_out(changes)
    return follower.report


class Follower:
    def __init__(self, actor: Actor, scope: Scope, repository: str, beside_others: bool) -> None:
        self.actor, self.scope, self.report = actor, scope, Report()
        self.repository, self.names = _names(scope, validators.place(repository), beside_others)
        # Notes that only slide up or down, which needs no entry in their history.
        self.shifted: dict[int, Placement] = {}

    def read(self, files: Mapping[str, str]) -> list[Item]:
        items, pinned = [], self.actor.is_person
        project = self.scope.project.slug if self.scope.project else None
        for found in within_limit(readers.read(files)):
            if isinstance(found, Skipped) and found.unread:
                # Its notes would be taken for deleted.
                raise Invalid(f"{validators.place(found.file)}: {found.reason}")
            if isinstance(found, Skipped):
                self.report.skipped.append(found)
            elif found.scope or not found.placement.file:
                reason = _("It is personal or exported, so it is not followed. Import it instead.")
                self.report.skipped.append(Skipped(found.file, found.line, reason))
            else:
                items.append(replace(found, scope=self.scope.kind, project=project, pinned=pinned))
        return without_repeats(items, self.report.skipped)

    def plan(self, items: list[Item]) -> list[Change]:
        notes = self.scope.notes.filter(follows__in=["", *self.names])
        # Checking for secrets is the slow part, and what a note says has passed it.
        passed = set(notes.values_list("filed_wording", "section", "file"))
        items = list(self._storable(items, passed))

        matcher = Matcher(items, notes)
        matcher.by_words(whole_files=True)
        matcher.by_moves(lambda note: bool(note.follows))
        # What was imported from these files is followed from now on.
        matcher.by_likeness(lambda note: bool(note.follows) or note.instructs)
        changes = [
            Change(Action.ARCHIVED if self._may_rewrite(note) else Action.LET_GO, None, Match(note))
            for note in matcher.notes_left
            if note.follows and not note.is_retired
        ]
        last: dict[str, int] = {}
        for item in items:
            match = matcher.matches.get(item.identity)
            if match and not _speaks_for(match, item):
                match = None
            if action := self._action(item, match, last) if match else Action.ADDED:
                changes.append(Change(action, item, match))
            else:
                self.report.unchanged += 1
        return changes

    def carry_out(self, changes: list[Change]) -> None:
        deadline = time.monotonic() + SECONDS
        file_actions.shift(self.actor, self.shifted)
        full = None
        for done, change in enumerate(changes):
            if time.monotonic() > deadline and self.report.changes:
                self.report.remaining = len(changes) - done
                return
            try:
                if full and change.action == Action.ADDED:
                    raise full
                with ceiling.all_or_nothing(self.actor.workspace):
                    note = self._apply(change)
                self.report.changes.append(_entry(change, note))
            except Refusal as refusal:
                full = refusal if isinstance(refusal, MemoryFull) else full
                entry = _entry(change, None)
                self.report.refused.append(Skipped(entry.file, entry.line, refusal.message))

    def _storable(self, items: list[Item], passed: set[tuple[str, str, str]]) -> Iterator[Item]:
        for item in items:
            try:
                is_old = (wording_of(item.text, item.rationale), item.section, item.file) in passed
                yield item if is_old else vetted(self.actor, item)
            except Refusal as refusal:
                self.report.skipped.append(Skipped(item.file, item.line, refusal.message))

    def _may_rewrite(self, note: Note) -> bool:
        return self._may_write(note) and not file_actions.was_reworded(note)

    def _may_write(self, note: Note) -> bool:
        return self.actor.is_person or not note.pinned

    def _action(self, item: Item, match: Match, last: dict[str, int]) -> Action | None:
        """`last` has, for each file, the former position of the item before this one."""
        note = match.note
        if note.is_retired:
            # What a person put away, or what ended or was replaced, stays so.
            returns = note.status == Status.ARCHIVED and not (note.dismissed or note.has_ended)
            return Action.RESTORED if returns and note.follows and self._may_write(note) else None
        if not (note.file or match.in_old_form):
            return None
        if _is_reworded(item, match):
            return Action.EDITED if self._may_rewrite(note) else Action.BOTH_KEPT
        if note.filed_wording and list(item.paths) != note.filed_paths:
            return Action.EDITED if self._may_write(note) else Action.BOTH_KEPT
        if not note.follows:
            return Action.ADOPTED

        wanted = file_actions.allowed_placement(self.actor, note, item.placement)
        in_order = note.position > last.get(note.file, -1)
        last[note.file] = note.position
        if not in_order or (wanted.file, wanted.section) != (note.file, note.section):
            return Action.MOVED
        if wanted != Placement.of(note):
            self.shifted[note.pk] = wanted
        return None

    def _apply(self, change: Change) -> Note:
        actor, item, match = self.actor, change.item, change.match
        if item is None:
            assert match
            archive = change.action == Action.ARCHIVED
            return file_actions.drop(actor, match.note, archive=archive)
        draft = replace(actions.draft_of(item), follows=self.repository, idempotency_key="")
        if match is None:
            return gate.submit(actor, draft, suggest=False).note
        if change.action != Action.BOTH_KEPT:
            return file_actions.restate(
                actor,
                match.note,
                draft,
                rewords=_is_reworded(item, match),
                in_old_form=match.in_old_form,
                absorbed=match.absorbed,
            )
        old = match.note
        disputes = old.pinned and old.status == Status.ACTIVE and old.text != item.text
        draft = replace(draft, links=[old.pk], conflicts_with=old.pk if disputes else None)
        new = gate.submit(actor, draft, suggest=False).note
        file_actions.drop(actor, old, archive=False)
        return new


def _names(scope: Scope, address: str, beside_others: bool) -> tuple[str, set[str]]:
    """The name under which this repository is followed, and all that stand for it."""
    followed = set(scope.notes.live().exclude(follows="").values_list("follows", flat=True))
    named = followed - {UNNAMED}
    own = {name for name in named if name == address or same(address, name)}
    if not address and len(named) == 1:
        own = named
    if named and not own and not (address and beside_others):
        raise Invalid(
            _(
                "These notes follow %(others)s. If this is that repository, name it with"
                " --repository. To follow another beside it, give --repository that one's address."
            )
            % {"others": ", ".join(sorted(named))}
        )
    name = min(own, default=address or UNNAMED)
    return name, own | {name, UNNAMED}


def _speaks_for(match: Match, item: Item) -> bool:
    """A note that follows nothing stands for a line while it says the same, or was rejected."""
    note = match.note
    if note.follows or note.dismissed:
        return True
    from_a_file = note.file or match.in_old_form
    return not note.is_retired and bool(
        from_a_file or note.fingerprint == Note.fingerprint_of(item.text)
    )


def _is_reworded(item: Item, match: Match) -> bool:
    """Whether the file says something that it did not say before, and that the note does not."""
    note = match.note
    said = note.filed_wording, wording_of(note.text, note.rationale)
    return not match.in_old_form and wording_of(item.text, item.rationale) not in said


def _entry(change: Change, note: Note | None) -> Entry:
    note_id = note.pk if note else None
    if change.item:
        return Entry(change.action, change.item.file, change.item.line, note_id)
    return Entry(change.action, change.note.file if change.note else "", None, note_id)
