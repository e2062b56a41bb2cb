"""What the model finds between notes, after the guard has had its say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memoryportal.background import local_models
from memoryportal.judge import differences
from memoryportal.judge.comparer import pin_first
from memoryportal.judge.differences import Difference
from memoryportal.judge.ranking import Vector
from memoryportal.judge.verdicts import Finding, Known, Relation
from notes import duplicates, embeddings, lifecycle
from notes.models import Note


def judge(
    note: Note,
    others: Sequence[Note],
    closeness: Vector | None = None,
    *,
    note_is_pinned: bool = False,
    thorough: bool = True,
) -> list[Finding]:
    if not others:
        return []
    known, *known_others = embeddings.known([note, *others])
    findings = local_models.judge.require().compare(
        known, known_others, note_is_pinned=note_is_pinned, thorough=thorough, closeness=closeness
    )
    guarded = (_guarded(finding, note, others[finding.position]) for finding in findings)
    kept = [finding for finding in guarded if finding]
    unsure = [finding for finding in kept if finding.relation == Relation.UNSURE]
    settled = [finding for finding in kept if finding.relation != Relation.UNSURE]
    if not (thorough and unsure):
        return settled
    # The strongest alone, since its note may be waiting.
    first, *rest = unsure
    pin, new = pin_first(known, known_others[first.position], note_is_pinned)
    contradicts = local_models.adviser().contradicts(pin.text, new.text)
    if contradicts is None:
        return settled + unsure
    return settled + [replace(first, relation=Relation.CONFLICT)] * contradicts + rest


def _guarded(finding: Finding, note: Note, other: Note) -> Finding | None:
    """Every merge, confirmation and "was rejected before" rests on a finding that passed here."""
    difference, texts = duplicates.difference(note, other), (note.text, other.text)
    if not difference and (
        finding.relation == Relation.DUPLICATE or differences.differ_in_notation_only(*texts)
    ):
        return replace(finding, relation=Relation.DUPLICATE, sure=False)
    if finding.relation == Relation.CONFLICT:
        return finding
    if difference == Difference.CLASH:
        return replace(finding, relation=Relation.CONFLICT, probability=1.0)
    return finding if finding.relation == Relation.UNSURE else None


def judge_rationale(
    note: Note, pins: Sequence[Note], closeness: Vector | None = None
) -> list[Finding]:
    """An agent's rationale enters runs with its note, so it must not contradict a pin either."""
    if not (note.rationale and pins) or note.pinned_by_hand:
        return []
    model = local_models.judge.require()
    rationale = Known(note.rationale, model.embedder.embed([note.rationale])[0])
    findings = model.compare(rationale, embeddings.known(pins), thorough=False, closeness=closeness)
    return [finding for finding in findings if finding.relation == Relation.CONFLICT]


def still_there(findings: list[Finding], others: Sequence[Note]) -> Iterator[tuple[Finding, Note]]:
    """Each finding with its note, reloaded, if that is still live and says the same."""
    for finding in findings:
        other = lifecycle.unchanged(others[finding.position])
        if other and other.status in Note.LIVE:
            yield finding, other
