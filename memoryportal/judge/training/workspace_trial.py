"""Try held-out notes and queries against whole workspaces, and choose the thresholds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from memoryportal.judge import comparer
from memoryportal.judge.comparer import Logits, Reading, Thresholds
from memoryportal.judge.layers import Array
from memoryportal.judge.pairs import Label
from memoryportal.judge.ranking import Index
from memoryportal.judge.training import corpus
from memoryportal.judge.training.compute import in_parallel
from memoryportal.judge.training.corpus import Pin
from memoryportal.judge.training.figures import Figure, share
from memoryportal.judge.verdicts import Finding, Known, Relation

_WORKSPACE_SIZE = 200
_FILLER_WORKSPACE = "trades"
_MOST_FLAGGED = 0.03
# With those that are left to a person.
_MOST_QUESTIONED = 0.06
_MOST_MERGED = 0.005
_SURE_PRECISION = 0.99


@dataclass(frozen=True)
class Trial:
    pin: Pin
    position: int | None
    """Where the pin stands in the workspace. None for a note about a subject that has no pin."""
    label: Label
    readings: list[Reading]


def run(logits: Logits, known: Mapping[str, Known]) -> list[Trial]:
    def try_pin(case: tuple[Pin, list[Pin]]) -> list[Trial]:
        pin, workspace = case
        pins = [replace(known[each.pinned], context=each.context) for each in workspace]
        trials = []
        for label, notes in (
            (Label.CONFLICT, pin.conflict),
            (Label.COMPATIBLE, pin.compatible),
            (Label.DUPLICATE, pin.duplicate),
        ):
            # Each note is read beside a dozen pins, so one of each label has to do.
            for note in sorted(notes, key=corpus.fold_of)[:1]:
                readings = comparer.read_closest(logits, known[note], pins, comparer.THOROUGH)
                trials.append(Trial(pin, workspace.index(pin), label, readings))
        # Taken out of its workspace, the pin serves as a note on an unrelated subject.
        if pin.query and corpus.fold_of(pin.query) == 0:
            rest = [other for other in pins if other.text != pin.pinned]
            readings = comparer.read_closest(logits, known[pin.pinned], rest, comparer.THOROUGH)
            trials.append(Trial(pin, None, Label.COMPATIBLE, readings))
        return trials

    return [trial for trials in in_parallel(try_pin, _held_out_pins()) for trial in trials]


def choose_thresholds(trials: Sequence[Trial]) -> dict[str, Array]:
    """Spend the allowed share of mistakes. The unseen workspace has no say."""
    trials = [trial for trial in trials if trial.pin.workspace != corpus.UNSEEN_WORKSPACE]
    conflict = np.array([max(reading.conflict for reading in t.readings) for t in trials])
    duplicate = np.array([max(reading.duplicate for reading in t.readings) for t in trials])
    labels = np.array([trial.label for trial in trials])
    surest_first = np.argsort(-conflict)
    precision = (labels[surest_first] == Label.CONFLICT).cumsum() / np.arange(1, len(trials) + 1)
    thresholds = {
        "conflict": np.quantile(conflict[labels != Label.CONFLICT], 1 - _MOST_FLAGGED),
        "unsure": np.quantile(conflict[labels != Label.CONFLICT], 1 - _MOST_QUESTIONED),
        "sure_conflict": conflict[surest_first][precision >= _SURE_PRECISION].min(initial=1.0),
        "duplicate": np.quantile(duplicate[labels != Label.DUPLICATE], 1 - _MOST_MERGED),
    }
    return {name: np.array(value, np.float32) for name, value in thresholds.items()}


def comparison_figures(trials: Sequence[Trial], thresholds: Thresholds) -> Iterator[Figure]:
    for group in corpus.GROUPS:
        outcomes = [
            _Outcome(trial, comparer.findings(trial.readings, thresholds))
            for trial in trials
            if trial.pin.group == group
        ]
        for name, label, mistake, relation in (
            ("conflicts caught", Label.CONFLICT, "other notes flagged", Relation.CONFLICT),
            ("paraphrases merged", Label.DUPLICATE, "other notes merged", Relation.DUPLICATE),
        ):
            theirs = [outcome for outcome in outcomes if outcome.trial.label == label]
            others = [outcome for outcome in outcomes if outcome.trial.label != label]
            yield share(f"{group}: {name}", (o.found_own_pin(relation) for o in theirs))
            yield share(f"{group}: {mistake}", (o.found_any_pin(relation) for o in others))
        for name, wanted in (("conflicts", True), ("other notes", False)):
            among = (o for o in outcomes if (o.trial.label == Label.CONFLICT) == wanted)
            left = (
                o.found_any_pin(Relation.UNSURE) > o.found_any_pin(Relation.CONFLICT) for o in among
            )
            yield share(f"{group}: {name} left to a person", left)
        sure = [o.trial for o in outcomes if any(finding.sure for finding in o.findings)]
        yield share(f"{group}: sure conflicts right", (t.label == Label.CONFLICT for t in sure))


def search_figures(known: Mapping[str, Known]) -> Iterator[Figure]:
    found: dict[str, list[bool]] = defaultdict(list)
    for pin, workspace in _held_out_pins():
        if not pin.query:
            continue
        texts = [each.pinned for each in workspace]
        index = Index(texts, [known[text].vector for text in texts])
        best = index.search(pin.query, known[pin.query].vector)[:3]
        found[pin.group].append(texts.index(pin.pinned) in best)
    return (share(f"{group}: search answer in the top 3", hits) for group, hits in found.items())


@dataclass(frozen=True)
class _Outcome:
    trial: Trial
    findings: list[Finding]

    def found_any_pin(self, relation: Relation) -> bool:
        return any(finding.relation == relation for finding in self.findings)

    def found_own_pin(self, relation: Relation) -> bool:
        wanted = (self.trial.position, relation)
        return any((finding.position, finding.relation) == wanted for finding in self.findings)


def _held_out_pins() -> Iterator[tuple[Pin, list[Pin]]]:
    """Each held-out pin with all pins of its workspace. A small one is filled up from another."""
    workspaces = corpus.workspaces()
    for pins in workspaces.values():
        filler = workspaces[_FILLER_WORKSPACE][: max(_WORKSPACE_SIZE - len(pins), 0)]
        whole = pins if pins[0].from_a_file else [*pins, *filler]
        yield from ((pin, whole) for pin in pins if pin.held_out)
