"""Turns the scores that the model gives each token into stretches of a message."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby

import numpy as np

from memoryportal.judge import prose
from memoryportal.judge.claims import Span
from memoryportal.judge.deberta import Offsets
from memoryportal.judge.layers import Array, log_sigmoid, softmax
from memoryportal.judge.verdicts import Hearing, Remark
from memoryportal.judge.words import fold

SURE_OF_SHARED = 0.9
# Dropping a harmless fact costs less than keeping a sensitive one.
SUSPECT_OF_SENSITIVE = 0.1
# Of a note. Taking back less of it, with nothing in its place, leaves it as it is.
_LEAST_SHARE_WITHDRAWN = 0.4
# Asked only of a message that is known to take something back.
_LEAST_LOGIT_OF_GONE = -1.5
# "Don't remember this" must never be stored, so its plainest wordings do not depend on the model.
_HUSH = re.compile(
    r"""(?<!\bi\ )\b(?:don['’]?t|do\ not|no\ need\ to)\ (?:remember|memori[sz]e)\b
    | \b(?:and|then)\ forget\ (?:it|this)\b | \b(?:sonra|ve)\ unut\b
    | \boff\ the\ record\b | \b(?:not\ for|out\ of\ your)\ (?:your\ )?memory\b
    | \b(?:bunu|bunlari|onu)\ (?:sakin\ )?(?:hatirlama|kaydetme|not\ alma)\b
    | \baramizda\ kalsin\b | \bhafiza\w+\ (?:alma|yazma|kaydetme)\b""",
    re.VERBOSE,
)


class Score(IntEnum):
    """The head's outputs. The first three exclude each other."""

    NOTHING = 0
    INSTRUCTION = 1
    FACT = 2
    STARTS = 3
    ENDS = 4
    SHARED = 5
    PERMANENT = 6
    SENSITIVE = 7
    TO_REMEMBER = 8
    # What "it" or "there" stands for in a lasting part.
    SUBJECT = 9
    CHANGES_THE_LAST = 10
    CHANGES_A_NAMED = 11
    HUSHES = 12
    HUSHES_THE_NEXT = 13
    # Earlier words that no longer hold, and those that take their place.
    GONE = 14
    REPLACEMENT = 15


@dataclass(frozen=True)
class Tagged:
    """A text with a row of scores for each token."""

    text: str
    offsets: Offsets
    scores: Array

    def cut_at(self, at: int) -> tuple["Tagged", "Tagged"]:
        """What was said before, and the message that starts there."""
        first = sum(left < right <= at for left, right in self.offsets) + 1
        later = [(max(left - at, 0), max(right - at, 0)) for left, right in self.offsets[first:]]
        return (
            Tagged(
                self.text[:at].removesuffix(prose.SEPARATOR),
                self.offsets[:first],
                self.scores[:first],
            ),
            Tagged(self.text[at:], later, self.scores[first:]),
        )

    def stretch(self, score: Score, least_logit: float = 0) -> Span | None:
        """The run of whole words that has this tag most clearly."""
        logits = self.scores[:, score] - least_logit
        tokens = [
            at for at, (left, right) in enumerate(self.offsets) if left < right <= len(self.text)
        ]
        runs = [list(run) for on, run in groupby(tokens, lambda at: logits[at] > 0) if on]
        if not runs:
            return None
        best = max(runs, key=lambda run: logits[run].sum())
        start, end = self.offsets[best[0]][0], self.offsets[best[-1]][1]
        start += self.text[start].isspace()
        while not prose.is_word_edge(self.text, start):
            start -= 1
        while not prose.is_word_edge(self.text, end):
            end += 1
        return start, end

    def words(self, score: Score) -> str:
        span = self.stretch(score)
        return self.text[slice(*span)].strip(" ,;:¶") if span else ""


def hearing(before: Tagged, message: Tagged, least_certainty: float) -> Hearing:
    found = list(remarks(message.text, message.offsets, message.scores))
    subject = message.words(Score.SUBJECT) or before.words(Score.SUBJECT)
    if found and subject and subject not in found[0].words:
        found[0] = replace(found[0], words=f"{subject}: {found[0].words}")
    hushes, hushes_the_next = (
        bool(message.words(s)) for s in (Score.HUSHES, Score.HUSHES_THE_NEXT)
    )
    if any(remark.to_remember and remark.certainty > 0.9 for remark in found):
        hushes = hushes_the_next = False
    if hushes or hushes_the_next or _HUSH.search(fold(message.text)):
        found = []
    return Hearing(
        remarks=[remark for remark in found if remark.certainty >= least_certainty],
        doubtful=[remark for remark in found if remark.certainty < least_certainty],
        changes_the_last=bool(message.words(Score.CHANGES_THE_LAST)),
        changes_a_named=bool(message.words(Score.CHANGES_A_NAMED)),
        hushes=hushes,
        hushes_the_next=hushes_the_next,
    )


def revised(note: Tagged, message: Tagged) -> str:
    """The note as it is, with other or more words, or nothing if it is withdrawn."""
    gone, replacement = (
        note.stretch(Score.GONE, _LEAST_LOGIT_OF_GONE),
        message.words(Score.REPLACEMENT),
    )
    restated = any(remarks(message.text, message.offsets, message.scores))
    if not gone:
        adds = replacement and not restated
        return f"{note.text.rstrip('.!')}, {replacement}" if adds else note.text
    start, end = gone
    if replacement and not restated:
        return note.text[:start] + replacement.rstrip(".!") + note.text[end:]
    return "" if restated or end - start >= _LEAST_SHARE_WITHDRAWN * len(note.text) else note.text


def remarks(text: str, offsets: Offsets, scores: Array) -> Iterator[Remark]:
    """Every stretch that is more likely lasting than not."""
    classes, marks = softmax(scores[:, : Score.STARTS]), np.exp(log_sigmoid(scores))
    for first, last in _best_stretches(text, offsets, scores):
        start, end = offsets[first][0], offsets[last][1]
        mean_class, mean = classes[first : last + 1].mean(0), marks[first : last + 1].mean(0)
        opens, closes = prose.sentence_around(text, start, end)
        beside = [
            at
            for at, (left, right) in enumerate(offsets)
            if opens < right and left < closes and not first <= at <= last
        ]
        # A quote may be shown to the team, so it holds nothing else that the person said of note.
        telling = np.maximum(1 - classes[beside, Score.NOTHING], marks[beside, Score.SENSITIVE])
        if (telling > 0.5).any():
            opens, closes = start, end
        sensitive = bool(mean[Score.SENSITIVE] > SUSPECT_OF_SENSITIVE)
        yield Remark(
            words=prose.restored(text[start:end]),
            quote=prose.restored(text[opens:closes]),
            certainty=1 - float(mean_class[Score.NOTHING]),
            is_instruction=bool(mean_class[Score.INSTRUCTION] > mean_class[Score.FACT]),
            shared=bool(mean[Score.SHARED] > SURE_OF_SHARED) and not sensitive,
            permanent=bool(mean[Score.PERMANENT] > 0.5),
            sensitive=sensitive,
            to_remember=bool(mean[Score.TO_REMEMBER] > 0.5),
        )


def _best_stretches(text: str, offsets: Offsets, scores: Array) -> list[tuple[int, int]]:
    """The first and last token of each, by Viterbi. None begins or ends within a word."""
    either = np.logaddexp(scores[:, Score.INSTRUCTION], scores[:, Score.FACT])
    lasting = either - scores[:, Score.NOTHING]
    starts, ends = log_sigmoid(scores[:, [Score.STARTS, Score.ENDS]]).T.tolist()
    done: tuple[float, list[tuple[int, int]]] = (0.0, [])
    open_score, first, before = -math.inf, 0, done[1]
    for at, (left, right) in enumerate(offsets):
        if left == right:  # the model's own first and last token
            continue
        if prose.is_word_edge(text, left) and done[0] + starts[at] > open_score:
            open_score, first, before = done[0] + starts[at], at, done[1]
        open_score += float(lasting[at])
        if prose.is_word_edge(text, right) and open_score + ends[at] > done[0]:
            done = (open_score + ends[at], [*before, (first, at)])
    return done[1]
