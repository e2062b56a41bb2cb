"""A file becomes a new note."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from memoryportal.core.errors import Invalid
from memoryportal.core.text import digest
from memoryportal.vault.arrivals import open_project_and_topic
from memoryportal.vault.note_file import NoteFile
from memoryportal.vault.results import Outcome, Result
from memoryportal.workspaces.actor import Actor
from notes import actions, drafts, gate
from notes.drafts import Draft, Origin
from notes.models import Note, Source, Status
from notes.placements import Placement


@dataclass(frozen=True)
class Writer:
    """Someone who writes from one file."""

    actor: Actor
    path: str
    attempt: str

    def add(self, file: NoteFile) -> Result:
        if file.is_exported and file.status == Status.CONFLICTED:
            raise Invalid(
                _("This note was held in a conflict. To save it anyway, remove its status line.")
            )
        if file.is_exported:
            open_project_and_topic(self.actor, project=file.project, topic=file.topic)
        # What a person adds is pinned. An unpinned note, then, arrives as an agent's.
        unpinned = self.actor.is_person and file.pinned is False
        decision = (replace(self, actor=self.actor.as_agent()) if unpinned else self).submit(file)
        note, notices = decision.note, decision.notices
        if unpinned and self.actor.manages(note.scope_id):
            if file.confirmed:
                actions.confirm_note(self.actor, note.pk)
            if file.status == Status.ACTIVE and note.status == Status.CHECKING:
                actions.release_note(self.actor, note.pk)
        if file.pinned and not note.pinned:
            notices.append(_("Saved unpinned: only a person pins, with --as-person."))
        if not (file.scope or file.project):
            notices.append(_("Saved as a personal note, since the file names no scope."))
        return Result(
            Outcome.MERGED if decision.outcome == gate.Outcome.MERGED else Outcome.CREATED,
            note.pk,
            notices,
            born_here=note.scope.is_personal,
            link=file.related,
        )

    def submit(
        self, file: NoteFile, *, beside: Note | None = None, disputing: bool = False
    ) -> gate.Decision:
        """`beside` is the note that the file belongs to, if its wording cannot go there."""
        draft = Draft(
            is_just_written=False,
            text=file.text,
            scope=file.scope or None,
            project=file.project or None,
            kind=file.kind,
            rationale=file.rationale,
            topic=file.topic,
            resources=file.resources,
            paths=file.paths,
            expires_at=file.expires_at,
            # A second wording has no place in the file that the first came from.
            placement=Placement(section=file.placement.section) if beside else file.placement,
            idempotency_key=f"{self.attempt} {self.path}",
            origin=Origin(Source.Channel.FILE, self.path),
        )
        if beside:
            scope = beside.scope
            draft = replace(
                draft,
                scope=scope.kind,
                project=scope.project.slug if scope.project else None,
                links=[beside.pk],
                conflicts_with=beside.pk if disputing else None,
                idempotency_key=f"{draft.idempotency_key} {digest(file.text)}",
            )
        decision = self._submit_once(draft)
        if decision.note.is_retired:
            raise Invalid(_("A person put this note away. Only a person can bring it back."))
        return decision

    def _submit_once(self, draft: Draft) -> gate.Decision:
        """The file may have been reworded since a sync that sent it and was then interrupted."""
        clean = drafts.clean(self.actor, draft)
        first = Source.objects.filter(retry_key=clean.source.retry_key).first()
        if first is None:
            return gate.submit(self.actor, draft, suggest=False)
        note = first.note
        untouched = note.version == 1 and note.sources.count() == 1 and not note.is_retired
        if untouched and note.scope == clean.scope and note.pinned == clean.pinned:
            edit = actions.Edit(text=draft.text, kind=draft.kind, rationale=draft.rationale)
            edit = replace(edit, paths=draft.paths, expires_at=draft.expires_at)
            note = actions.edit_note(self.actor, note.pk, edit)
            return gate.Decision(gate.Outcome.CREATED, note)
        if first.request_digest != clean.source.request_digest:
            draft = replace(draft, idempotency_key="")
        return gate.submit(self.actor, draft, suggest=False)
