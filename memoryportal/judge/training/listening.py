"""Train the adapter that marks the lasting part of a message, and measure it."""

from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from memoryportal.judge.deberta import Deberta
from memoryportal.judge.layers import Array, apply_head
from memoryportal.judge.tags import Score, Tagged, hearing, revised
from memoryportal.judge.training import adapter
from memoryportal.judge.training.compute import FrozenStates, batches, in_parallel
from memoryportal.judge.training.deberta import AdaptedLayers, tensors
from memoryportal.judge.training.figures import Figure, share
from memoryportal.judge.training.messages import TAGS, Example
from memoryportal.judge.verdicts import Remark

_LESSONS_FOR_FIRST_HEAD = 900
_FLAGS = {Score.SHARED: "S", Score.PERMANENT: "!", Score.SENSITIVE: "*"}
_EDGE_WEIGHT = 0.2
_FLAG_WEIGHT = 0.5
_TAG_WEIGHT = 0.1
# In missed notes.
_COST_OF_JUNK = 3

Heard = list[tuple[Example, tuple[Tagged, Tagged]]]


def train(deberta: Deberta, frozen: FrozenStates, lessons: Sequence[Example]) -> dict[str, Tensor]:
    layers = AdaptedLayers(deberta).speed_up()

    def summed_loss(weights: Mapping[str, Tensor], batch: Sequence[Example]) -> Tensor:
        states = layers(*frozen.of([(example.text,) for example in batch]), weights)
        return _loss(apply_head(states, weights), *_targets(deberta, batch))

    head = _first_head(deberta, layers, frozen, lessons[:_LESSONS_FOR_FIRST_HEAD])
    return adapter.train(layers, head, lessons, summed_loss, rate=1e-3, size=lambda e: len(e.text))


def hear(
    deberta: Deberta, frozen: FrozenStates, weights: Mapping[str, Array], asked: Sequence[Example]
) -> Heard:
    layers, trained = AdaptedLayers(deberta).speed_up(), tensors(weights)

    def hear_batch(batch: Sequence[Example]) -> Heard:
        states, packing = frozen.of([(example.text,) for example in batch])
        scores = packing.split(apply_head(layers(states, packing, trained), trained).numpy())
        return [
            (e, Tagged(e.text, deberta.locate_tokens(e.text)[1], own).cut_at(e.start))
            for e, own in zip(batch, scores, strict=True)
        ]

    return [one for heard in in_parallel(hear_batch, batches(asked)) for one in heard]


def least_certainty(heard: Heard) -> float:
    """The threshold at which wrong and missed notes cost least."""

    def cost(least: float) -> int:
        outcomes = [(_deserves_a_note(e), bool(_kept(said, least))) for e, said in heard]
        return _COST_OF_JUNK * outcomes.count((False, True)) + outcomes.count((True, False))

    return min((percent / 100 for percent in range(50, 100, 5)), key=cost)


def figures(heard: Heard, least: float) -> Iterator[Figure]:
    outcomes = [(example, _kept(said, least)) for example, said in heard]
    yield share("precision", (_deserves_a_note(e) for e, kept in outcomes if kept))
    yield share("recall", (bool(kept) for e, kept in outcomes if _deserves_a_note(e)))
    for why in sorted({example.why for example, _ in outcomes}):
        yield share(f"  {why}: gave a note", (bool(k) for e, k in outcomes if e.why == why))
    for why in sorted({example.why for example, _ in heard if example.before}):
        after = [(e, said) for e, said in heard if e.why == why and e.before]
        yield share(f"  {why}: the earlier words followed", (_is_followed(*each) for each in after))
    single = [(e, e.marks[0], kept[0]) for e, kept in outcomes if len(e.marks) == len(kept) == 1]
    yield share("instruction or fact", (r.is_instruction == ("I" in m.flags) for _, m, r in single))
    yield share("personal taken as shared", (r.shared for _, m, r in single if "P" in m.flags))
    yield share("shared taken as shared", (r.shared for _, m, r in single if "S" in m.flags))
    yield share("permanence", (r.permanent == ("!" in m.flags) for _, m, r in single))
    yield share("the exact words", (r.words == e.text[m.start : m.end] for e, m, r in single))


def _deserves_a_note(example: Example) -> bool:
    return any("I" in mark.flags or "*" not in mark.flags for mark in example.marks)


def _kept(said: tuple[Tagged, Tagged], least: float) -> list[Remark]:
    return [remark for remark in hearing(*said, least).remarks if remark.may_be_kept]


def _is_followed(example: Example, said: tuple[Tagged, Tagged]) -> bool:
    """Whether the earlier words end up withdrawn, amended or untouched, as they should."""
    before, heard = said[0].text, hearing(*said, 0.5)
    left, gone, new = (
        revised(*said) if heard.takes_back else before,
        example.tagged("G"),
        example.tagged("W"),
    )
    if not new:
        return left == ("" if gone else before)
    words = example.text[new.start : new.end]
    return words in left and not (gone and before[gone.start : gone.end] in left.replace(words, ""))


def _targets(deberta: Deberta, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """For each token and `Score`: the right answer, and how much it counts."""
    answers, weights = [], []
    for example in batch:
        offsets = deberta.locate_tokens(example.text)[1]
        answer, weight = torch.zeros(2, len(offsets), len(Score))
        answer[:, Score.NOTHING] = 1
        weight[:, : Score.STARTS] = 1 / len(offsets)
        weight[:, [Score.STARTS, Score.ENDS]] = _EDGE_WEIGHT
        weight[:, Score.SENSITIVE] = _FLAG_WEIGHT / len(offsets)
        weight[:, Score.SUBJECT :] = _TAG_WEIGHT
        # The earlier message has no marks, and must not teach that its rules are nothing.
        earlier = [at for at, (left, right) in enumerate(offsets) if left < right <= example.start]
        weight[earlier, : Score.SUBJECT] = 0
        for start, end, flags in example.all_marks:
            inside = [
                at for at, (left, right) in enumerate(offsets) if start < right and left < end
            ]
            if flags in TAGS:
                answer[inside, TAGS[flags]] = 1
                continue
            answer[inside, Score.NOTHING] = 0
            answer[inside, Score.INSTRUCTION if "I" in flags else Score.FACT] = 1
            answer[inside[0], Score.STARTS] = answer[inside[-1], Score.ENDS] = 1
            answer[inside, Score.TO_REMEMBER] = float(example.why == "asked")
            for score, flag in _FLAGS.items():
                answer[inside, score] = float(flag in flags)
            weight[inside, Score.SHARED : Score.SUBJECT] = _FLAG_WEIGHT / len(inside)
        answers.append(answer)
        weights.append(weight)
    return torch.cat(answers), torch.cat(weights)


def _loss(scores: Tensor, answers: Tensor, weights: Tensor) -> Tensor:
    classes, flags = slice(Score.STARTS), slice(Score.STARTS, None)
    class_losses = functional.cross_entropy(
        scores[:, classes], answers[:, classes], reduction="none", label_smoothing=0.01
    )
    return class_losses @ weights[:, 0] + functional.binary_cross_entropy_with_logits(
        scores[:, flags], answers[:, flags], weights[:, flags], reduction="sum"
    )


def _first_head(
    deberta: Deberta, layers: AdaptedLayers, frozen: FrozenStates, lessons: Sequence[Example]
) -> dict[str, Tensor]:
    def states(batch: Sequence[Example]) -> Tensor:
        return layers(*frozen.of([(example.text,) for example in batch]), {})

    features, targets = torch.cat(in_parallel(states, batches(lessons))), _targets(deberta, lessons)
    head = torch.zeros(features.shape[1], len(Score), requires_grad=True)
    bias = targets[0].mean(0).logit(eps=1e-3).requires_grad_()
    scale = {"centre": features.mean(0), "spread": features.std(0)}
    optimiser = torch.optim.Adam([head, bias], lr=3e-3)
    for _ in range(60):
        optimiser.zero_grad()
        _loss(apply_head(features, scale | {"head": head, "bias": bias}), *targets).backward()
        optimiser.step()
    return scale | {"head": head.detach(), "bias": bias.detach()}
