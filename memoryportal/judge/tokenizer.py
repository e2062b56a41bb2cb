"""A publisher's Unigram tokenizer, in a tenth of the memory."""

import json
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
import tokenizers


class Tokens(NamedTuple):
    ids: list[int]
    # Where each stands in its text.
    offsets: list[tuple[int, int]]


class Tokenizer:
    """The library's tree of 250,000 pieces takes 280 MB.

    A text can only be cut into pieces that occur in it, so the library is given just those, and
    its result is the same.
    """

    def __init__(self, path: Path, most_tokens: int) -> None:
        definition = json.loads(path.read_bytes())
        vocabulary, self._unknown = definition["model"]["vocab"], definition["model"]["unk_id"]
        self._scores = np.array([score for _piece, score in vocabulary])
        self._pieces = _Pieces([piece for piece, _score in vocabulary])
        # The rarest piece sets the cost of an unknown character.
        always = (self._unknown, int(self._scores.argmin()))
        self._always = {vocabulary[number][0]: number for number in always}
        self._added = {token["content"]: token["id"] for token in definition["added_tokens"]}
        definition["model"] |= {"vocab": [vocabulary[self._unknown]], "unk_id": 0}
        self._library = tokenizers.Tokenizer.from_str(json.dumps(definition))
        self._library.enable_truncation(most_tokens)
        self._library.no_padding()
        self._lock = Lock()

    def encode(self, text: str, second: str | None = None) -> Tokens:
        with self._lock:
            found = self._always | self._pieces.within(
                self._words(text) | self._words(second or "")
            )
            scores = self._scores[list(found.values())].tolist()
            self._library.model = tokenizers.models.Unigram(
                list(zip(found, scores, strict=True)), 0
            )
            encoding = self._library.encode(text, second)
        # An added token may have taken the space beside it along.
        ids = [found.get(t, self._added.get(t.strip(), self._unknown)) for t in encoding.tokens]
        return Tokens(ids, encoding.offsets)

    def _words(self, text: str) -> set[str]:
        parts = [text]
        for marker in self._added:
            parts = [part for whole in parts for part in whole.split(marker)]
        normal = map(self._library.normalizer.normalize_str, parts)
        cut = self._library.pre_tokenizer.pre_tokenize_str
        return {word for part in normal for word, _span in cut(part)}


class _Pieces:
    """The vocabulary as one sorted array, which takes less than as many strings."""

    def __init__(self, pieces: list[str]) -> None:
        self._longest = max(map(len, pieces))
        table = np.array([piece.encode() for piece in pieces])
        self._numbers = table.argsort(kind="stable")
        self._sorted = table[self._numbers]

    def within(self, words: set[str]) -> dict[str, int]:
        """The pieces that occur in these words, with their ids."""
        spans = list(
            {
                word[start:end]
                for word in words
                for start in range(len(word))
                for end in range(start + 1, min(start + self._longest, len(word)) + 1)
                if word[end - 1] != "\0"  # numpy takes it for padding
            }
        )
        wanted = np.array([span.encode() for span in spans], dtype=bytes)
        places = self._sorted.searchsorted(wanted.astype(self._sorted.dtype), side="right") - 1
        hits = np.flatnonzero(self._sorted[places] == wanted)
        numbers = self._numbers[places[hits]].tolist()
        return {spans[hit]: number for hit, number in zip(hits.tolist(), numbers, strict=True)}
