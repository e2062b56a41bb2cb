"""Paraphrases and contradictions among the unpinned notes of one scope."""

import math

from django.db.models import Q

from conflicts.candidates import closest
from conflicts.findings import judge
from conflicts.models import Conflict
from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.judge.verdicts import Finding, Relation
from memoryportal.workspaces.locks import changing
from notes import duplicates, lifecycle
from notes.models import Link, Note, Status

# Reading every imported note beside its nearest peers, however far, would triple an import's cost.
LEAST_CLOSENESS_IN_IMPORTS = 0.4


def queue_comparison(note: Note) -> None:
    jobs.enqueue(
        compare_with_peers, note.pk, workspace_id=note.workspace_id, priority=Job.Priority.TIDYING
    )


def compare_with_peers(note_id: int) -> None:
    note = Note.objects.active().in_detail().filter(pk=note_id, pinned=False).first()
    if not note:
        return
    in_scope = Note.objects.filter(scope=note.scope_id)
    candidates = in_scope.filter(Q(status=Status.ACTIVE, pinned=False) | Q(dismissed=True))
    least = LEAST_CLOSENESS_IN_IMPORTS if note.file else -math.inf
    peers, closeness = closest(note, candidates, their_task="compare_with_peers", least=least)
    if not (findings := judge(note, peers, closeness, thorough=False)):
        return

    with changing(note.workspace):
        # Reloaded under the lock, so two paraphrases judged at once cannot retire each other.
        note = lifecycle.unchanged(note)
        for finding in sorted(findings, key=lambda finding: peers[finding.position].dismissed):
            peer = lifecycle.unchanged(peers[finding.position])
            if not note or note.pinned or note.status != Status.ACTIVE:
                return
            if peer and peer.dismissed:
                _heed_dismissal(note, peer, finding)
            elif peer and not peer.pinned and peer.status == Status.ACTIVE:
                _settle(note, peer, finding)


def _heed_dismissal(note: Note, dismissed: Note, finding: Finding) -> None:
    """What a person put away does not come back in other words."""
    last_change = dismissed.events.latest("pk").at
    repeats_it = finding.relation == Relation.DUPLICATE and note.written_at > last_change
    if repeats_it and note.by_agent and not (note.kept_apart or note.mirrors_a_file):
        lifecycle.archive(note, actor=None, dismissed=False, other=dismissed)


def _settle(note: Note, peer: Note, finding: Finding) -> None:
    older, newer = sorted([note, peer], key=lambda n: (n.written_at, n.pk))
    may_retire = not older.kept_apart and not newer.kept_apart
    if finding.relation == Relation.DUPLICATE:
        if may_retire and duplicates.may_absorb(older, newer):
            lifecycle.merge(newer, older)
        elif may_retire and duplicates.may_absorb(newer, older):
            lifecycle.merge(older, newer)
    elif Conflict.objects.open_or_found_right(older, newer).exists():
        return
    elif finding.sure and may_retire and duplicates.may_absorb(newer, older):
        lifecycle.supersede(older, newer, actor=None)
    else:
        Link.objects.get_or_create(origin=newer, target=older, kind=Link.Kind.DOUBTS)
