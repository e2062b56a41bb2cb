"""Fit the heads that guess a note's topic and kind, and measure them."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from memoryportal.judge.deberta import Deberta
from memoryportal.judge.embedder import Embedder
from memoryportal.judge.filer import KINDS, TOPIC_KEYS, Features, Heads, label_of, read_features
from memoryportal.judge.layers import Array
from memoryportal.judge.training import corpus
from memoryportal.judge.training.compute import batches, in_parallel
from memoryportal.judge.training.corpus import FiledNote, OwnTopic
from memoryportal.judge.training.figures import Figure, share
from memoryportal.judge.training.regression import fit_ridge, fit_standardised
from memoryportal.judge.verdicts import Known

_NOTES_GIVEN = 3
_MOST_TAKEN = 0.015
"""The share of unrelated notes that one of a team's own topics may attract."""


def read_examples(embedder: Embedder, deberta: Deberta) -> dict[str, Features]:
    texts = [note.text for note in corpus.filed_notes()]
    for topic in corpus.own_topics():
        texts += [label_of(topic.name, topic.description), *topic.notes]
    notes = [Known(*both) for both in zip(texts, embedder.embed(texts), strict=True)]
    read = in_parallel(partial(read_features, deberta), batches(notes, 24))
    return dict(zip(texts, (features for batch in read for features in batch), strict=True))


def train(features: Mapping[str, Features]) -> tuple[dict[str, Tensor], list[Figure]]:
    notes, topics = corpus.filed_notes(), corpus.own_topics()
    fitting_topics, held_out_topics = topics[::2], topics[1::2]
    subject = _fit_subject(features, notes, fitting_topics)

    # Each fifth is judged by heads fitted on the rest, as a new note will be.
    judged: list[tuple[FiledNote, Heads]] = []
    for fold in range(corpus.FOLDS):
        rest = [note for note in notes if note.fold != fold]
        heads = _heads(_fit_defaults(features, rest) | subject)
        judged += [(note, heads) for note in notes if note.fold == fold]

    weights = _fit_defaults(features, notes) | subject
    weights |= _fit_own(*_evidence(features, fitting_topics, _heads(weights), judged[::4]))
    final = _heads(weights)
    theirs, others = _evidence(features, held_out_topics, final, judged[1::4])
    weights["subject.whitening"] = weights["subject.whitening"].half()
    return weights, [
        share("topic right", (by.default_topic(features[n.text]) == n.topic for n, by in judged)),
        share("kind right", (by.kind(features[n.text]) == n.kind for n, by in judged)),
        share("own topic: its notes attracted", (final.pull(row) > 0 for row in theirs)),
        share("own topic: other notes taken", (final.pull(row) > 0 for row in others)),
    ]


def _heads(weights: Mapping[str, Tensor]) -> Heads:
    return Heads({name: weight.numpy() for name, weight in weights.items()})


def _stacked(rows: Sequence[Array]) -> Tensor:
    return torch.from_numpy(np.stack(rows))


def _fit_defaults(
    features: Mapping[str, Features], notes: Sequence[FiledNote]
) -> dict[str, Tensor]:
    blocks = [_stacked(b) for b in zip(*(features[n.text].blocks for n in notes), strict=True)]
    labels = {
        "topic": [TOPIC_KEYS.index(note.topic) for note in notes],
        "kind": [KINDS.index(note.kind) for note in notes],
    }
    weights = {}
    for head, answers in labels.items():
        weights[f"{head}.matrix"], weights[f"{head}.bias"] = fit_ridge(blocks, answers)
    return weights


def _fit_subject(
    features: Mapping[str, Features], notes: Sequence[FiledNote], topics: Sequence[OwnTopic]
) -> dict[str, Tensor]:
    """Whitening, without which a few directions of style and language decide every similarity."""
    subjects = _stacked([features[note.text].subject for note in notes]).double()
    labels = [features[label_of(topic.name, topic.description)].subject for topic in topics]
    variances, directions = torch.linalg.eigh(torch.corrcoef(subjects.T))
    whitening = directions / (variances + 1).sqrt() / subjects.std(0)[:, None]
    return {
        "subject.note_centre": subjects.mean(0).float(),
        "subject.label_centre": _stacked(labels).mean(0),
        "subject.whitening": whitening.half().float(),
    }


def _evidence(
    features: Mapping[str, Features],
    topics: Sequence[OwnTopic],
    heads: Heads,
    unrelated: Sequence[tuple[FiledNote, Heads]],
) -> tuple[Tensor, Tensor]:
    """For topics given three notes: the evidence on their other notes and on unrelated ones."""
    theirs, others = [], []
    for topic in topics:
        label = features[label_of(topic.name, topic.description)]
        notes = [features[text] for text in topic.notes]
        given = np.stack([note.vector for note in notes[:_NOTES_GIVEN]])
        theirs += [heads.evidence(note, label, given) for note in notes[_NOTES_GIVEN:]]
        others += [by.evidence(features[note.text], label, given) for note, by in unrelated]
    return _stacked(theirs), _stacked(others)


def _fit_own(theirs: Tensor, others: Tensor) -> dict[str, Tensor]:
    labels = [1] * len(theirs) + [0] * len(others)
    fitted = fit_standardised(torch.cat([theirs, others]), labels, strength=1.0)
    matrix = fitted["head"][:, 0] / fitted["spread"]
    threshold = np.quantile((others @ matrix).numpy(), 1 - _MOST_TAKEN)
    return {"own.matrix": matrix, "own.bias": torch.tensor(-float(threshold))}
