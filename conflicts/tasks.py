"""Background checks between pins and other notes.

The model judges outside the lock. Its verdict is then applied to the notes as they are by now.
"""

import math

from django.db.models import Q

from conflicts.candidates import closest
from conflicts.findings import judge, judge_rationale, still_there
from conflicts.lifecycle import heed
from memoryportal.background import jobs
from memoryportal.background.models import Job
from memoryportal.judge.verdicts import Finding, Relation
from memoryportal.workspaces.locks import changing
from notes import duplicates, lifecycle
from notes.models import Event, Note, Status

# Half a percent of contradictions lie below it, and with few pins most of an import does.
LEAST_CLOSENESS_IN_IMPORTS = 0.05


def queue_check(note: Note) -> None:
    waiting = note.status == Status.CHECKING
    priority = Job.Priority.URGENT if waiting else Job.Priority.CHECK
    jobs.enqueue(check_note, note.pk, workspace_id=note.workspace_id, priority=priority)


def queue_sweep(pin: Note) -> None:
    jobs.enqueue(sweep_for_pin, pin.pk, workspace_id=pin.workspace_id, priority=Job.Priority.CHECK)


def check_note(note_id: int) -> None:
    """Compare a note with the pins over it; then hold it, merge it or let it into runs."""
    if not (note := Note.objects.live().in_detail().filter(pk=note_id).first()):
        return
    pins_over = Note.objects.pins_over(note.scope).exclude(pk=note.pk)
    all_pins = set(pins_over.values_list("pk", "fingerprint"))
    least = LEAST_CLOSENESS_IN_IMPORTS if note.file else -math.inf
    pins, closeness = closest(note, pins_over, their_task="sweep_for_pin", least=least)
    findings = [(judge(note, pins, closeness), pins)]
    if note.rationale and not note.pinned_by_hand:
        pins, closeness = closest(note, pins_over, their_task="sweep_for_pin", text=note.rationale)
        findings.append((judge_rationale(note, pins, closeness), pins))
    judged = note.rationale, note.paths
    if not any(found for found, _pins in findings) and note.status != Status.CHECKING:
        return

    with changing(note.workspace):
        note = lifecycle.unchanged(note)
        if not note or note.status not in Note.LIVE or (note.rationale, note.paths) != judged:
            return
        standing = set(pins_over.values_list("pk", "fingerprint"))
        found = [(f, pin) for each in findings for f, pin in still_there(*each) if pin.pinned]
        if found and _merges_into_pin(note, *found[0]):
            lifecycle.merge(note, found[0][1])
            return
        for finding, pin in found:
            if pin.status == Status.ACTIVE:
                heed(finding, pin, note)
        if note.status != Status.CHECKING:
            return
        if standing != all_pins:
            queue_check(note)  # the pins changed meanwhile, so this verdict is incomplete
            return
        note.status = Status.ACTIVE
        lifecycle.save(note, Event.CLEARED, actor=None)


def sweep_for_pin(pin_id: int) -> None:
    """Hold the notes that were there before this pin and contradict it."""
    if not (pin := Note.objects.active().in_detail().filter(pk=pin_id, pinned=True).first()):
        return
    bound = [s for s in pin.workspace.scopes.select_related("project") if s.answers_to(pin.scope)]
    # Other pins meet this one in its own check, except those that are hidden from its scope.
    hidden = [scope for scope in bound if not pin.scope.answers_to(scope)]
    unmet = Q(scope__in=bound, pinned=False) | Q(scope__in=hidden)
    notes, closeness = closest(pin, Note.objects.live().filter(unmet), their_task="check_note")
    if not (findings := judge(pin, notes, closeness, note_is_pinned=True)):
        return

    with changing(pin.workspace):
        pin = lifecycle.unchanged(pin)
        if not pin or not pin.pinned or pin.status != Status.ACTIVE:
            return
        for finding, note in still_there(findings, notes):
            if _merges_into_pin(note, finding, pin):
                lifecycle.merge(note, pin)
            else:
                heed(finding, pin, note)


def _merges_into_pin(note: Note, finding: Finding, pin: Note) -> bool:
    # A dictated note is pinned, but until its check is over it has not been anyone's word.
    free = not note.pinned or (note.dictated and note.status == Status.CHECKING)
    return (
        finding.relation == Relation.DUPLICATE
        and note.scope_id == pin.scope_id
        and pin.status == Status.ACTIVE
        and note.status != Status.CONFLICTED
        and free
        and not note.kept_apart
        and duplicates.may_absorb(pin, note)
    )
