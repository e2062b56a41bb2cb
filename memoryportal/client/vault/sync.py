"""One sync: the folder's changes go in, the portal's come out, and the result is one commit."""

from __future__ import annotations

import json
from pathlib import Path

from memoryportal.client.errors import Problem
from memoryportal.client.terminal import say
from memoryportal.client.vault import approval, guides, newcomers, offline
from memoryportal.client.vault.folder import Folder, Unreadable
from memoryportal.client.vault.history import Git
from memoryportal.client.vault.journal import Journal, Step
from memoryportal.client.vault.manifest import Manifest
from memoryportal.client.vault.plan import Plan
from memoryportal.client.vault.remote import Remote
from memoryportal.client.vault.state import State
from memoryportal.client.vault.survey import Survey, property_of
from memoryportal.client.vault.upload import Upload
from memoryportal.formats import vault_layout


class Sync:
    def __init__(self, root: Path, remote: Remote, *, personal: bool | None, yes: bool) -> None:
        """`personal` is None to go on as this member last chose."""
        self.remote, self.yes = remote, yes
        self.folder, self.git = Folder(root), Git(root)
        self.state = State(self.git.prepare())
        self.last = self.state.read("last")
        self.drops_personal = personal is False
        self.personal = self.last.get("personal") == remote.member if personal is None else personal

    def run(self) -> int:
        """Returns the number of changes that were refused."""
        with self.state.locked():
            if unfinished := self.state.read("journal"):
                say("Finishing a sync that was interrupted.")
                self._carry_out(Journal.from_json(unfinished))
            refused = self._exchange()
        offline.remember(self.remote.portal.url, self.remote.workspace, self.folder.root)
        return refused

    def _exchange(self) -> int:
        follows = self.git.last_sync()
        manifest = self._for_this_workspace(self._manifest(follows))
        self._take_in_newcomers(manifest, follows)
        survey = Survey(self.folder, manifest)
        if survey.is_untouched and self.last.get("settled") == self._settled(self.remote.revision):
            say("The vault is up to date.")
            return 0

        upload = self._upload(survey)
        plan = Plan(self.folder, upload, self.git.hashes())
        difference = self.remote.difference(plan.known(), plan.taken(), personal=self.personal)
        plan.take(difference)
        summary = _summary(upload, plan.steps)
        journal = Journal(
            follows=follows,
            subject=f"Sync memory: {summary}" if summary else "Sync memory",
            steps=plan.steps,
            before=survey.manifest._replace(entries=upload.entries),
            after=survey.manifest._replace(entries=plan.entries),
            former=list(survey.manifest.entries),
            accepted=upload.accepted,
        )
        self.state.write("journal", journal.as_json())
        self._remember_choice()
        is_whole = self._carry_out(journal)
        if is_whole and not survey.refused:
            self._remember_choice(settled=self._settled(difference.revision))

        for path, reason in survey.refused.items():
            say(f"{'refused':<10}{path}: {reason}")
        say(f"Synced: {summary}." if summary else "Nothing has changed.")
        if survey.refused:
            say("A refused file stays as you wrote it, uncommitted. Mend it, or git restore it.")
        return len(survey.refused) + upload.outcomes["refused"]

    def _take_in_newcomers(self, manifest: Manifest, follows: str) -> None:
        """What lay in the root at the first sync, or was committed by the last, is not new."""
        names = [
            name
            for name in newcomers.in_root(self.folder)
            if vault_layout.blob_id(name) not in manifest.strangers
        ]
        committed = self.git.contents([f"{follows}:{name}" for name in names]) if names else {}
        for name in names:
            if follows and f"{follows}:{name}" not in committed:
                newcomers.move_in(self.folder, name)

    def _upload(self, survey: Survey) -> Upload:
        entries = (change.entry for change in survey.changes if change.entry)
        bases = self.git.by_hash({entry.hash: entry.path for entry in entries})
        if not self.personal:
            # A personal note whose file goes together with the request for it is not deleted.
            survey.changes = [
                change
                for change in survey.changes
                if change.seen
                or not change.entry
                or change.entry.born_here
                or property_of(bases.get(change.entry.hash, ""), "scope") != "personal"
            ]
        person = self.remote.member if self.remote.as_person else None
        approval.require(survey, bases, person=person, yes=self.yes)
        upload = Upload(survey)
        if survey.changes:
            upload.send(self.remote, bases, self.state.attempt())
        return upload

    def _carry_out(self, journal: Journal) -> bool:
        left = journal.carry_out(self.folder, self.git)
        self.state.remove("attempt")
        self.state.remove("journal")
        for path in left:
            say(f"{'later':<10}{path}: It changed during the sync. The next one takes it up.")
        return not left

    def _manifest(self, follows: str) -> Manifest:
        try:
            in_folder = self.folder.read(vault_layout.MANIFEST)
        except Unreadable as reason:
            raise Problem(f"{vault_layout.MANIFEST} is in the way. {reason}") from None
        name = f"{follows}:{vault_layout.MANIFEST}"
        committed = self.git.contents([name]).get(name) if follows else None
        # The folder's own copy serves a vault that came without its history.
        manifest = Manifest.load(committed or (in_folder.content if in_folder else ""))
        if self.drops_personal:
            entries = {p: e._replace(born_here=False) for p, e in manifest.entries.items()}
            return manifest._replace(entries=entries)
        return manifest

    def _for_this_workspace(self, manifest: Manifest) -> Manifest:
        mark = self.remote.mark
        if manifest.workspace == mark:
            return manifest
        origins, strangers = {manifest.workspace}, manifest.strangers
        if not manifest.workspace:
            origin_of = {path: self._origin(path) for path in self.folder.names(vault_layout.NOTES)}
            origins = set(origin_of.values())
            strangers = frozenset(vault_layout.blob_id(p) for p in origin_of if not origin_of[p])
            if strangers:
                say(
                    f"{len(strangers)} files were in notes/ before the first sync and stay yours."
                    " memoryctl import brings them in."
                )
            strangers |= frozenset(map(vault_layout.blob_id, newcomers.in_root(self.folder)))
        if (elsewhere := origins - {"", mark}) and not self.remote.as_person:
            raise Problem(
                f"This vault is of the workspace {min(elsewhere)}, and the token of {mark}."
                " Use that workspace's token, or pass --as-person to move the notes to this one."
            )
        if elsewhere:
            say(f"This vault moves from the workspace {min(elsewhere)} to {mark}.")
        # The ids mean nothing here, so every note is new. The archive and the log stay behind.
        entries = {
            path: entry
            for path, entry in manifest.entries.items()
            if not entry.note and not path.startswith(f"{vault_layout.LOGS}/")
        }
        return Manifest(mark, entries, strangers)

    def _origin(self, path: str) -> str:
        try:
            seen = self.folder.read(path)
        except Unreadable:
            return ""
        if seen and property_of(seen.content, "id"):
            return property_of(seen.content, "workspace")
        return ""

    def _settled(self, revision: str) -> str:
        """All that decides the files. While it stays the same, the portal need not render them."""
        parts = [revision, self.git.head(), self.personal, self.drops_personal, guides.files()]
        return vault_layout.blob_id(json.dumps(parts))

    def _remember_choice(self, *, settled: str = "") -> None:
        personal = self.remote.member if self.personal else None
        self.state.write("last", {"personal": personal, "settled": settled})


def _summary(upload: Upload, steps: list[Step]) -> str:
    written = {step.note for step in steps if step.content is not None}
    removed = {step.note for step in steps if step.content is None} - written
    parts = [f"{count} {outcome}" for outcome, count in sorted(upload.outcomes.items())]
    for notes, verb in ((written - {None}, "written"), (removed - {None}, "removed")):
        parts += [f"{len(notes)} note file{'s' * (len(notes) > 1)} {verb}"] * bool(notes)
    return ", ".join(parts) or "other files updated" * bool(steps)
