"""Cuts what is too long for one note into consecutive parts."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from memoryportal.core.secrets import holds_secret
from memoryportal.imports import code, cues
from memoryportal.imports.blocks import Block
from memoryportal.judge.claims import SENTENCE_END
from notes.models import Note

_SPAN = re.compile(r"`[^`]+`")
# Where prose is cut, the best places first.
_BREAKS = (SENTENCE_END, re.compile(r"(?<=[;:,]) |(?<=[；：，、])"), re.compile(" "))


def prose(text: str, limit: int = Note.TEXT_LIMIT) -> list[str]:
    parts, start = [], 0
    while len(text) - start > limit:
        length = _first_part(text[start : start + limit + 2], limit)
        parts.append(text[start : start + length].strip())
        start += length + text.startswith(" ", start + length)
    return list(filter(None, [*parts, text[start:].strip()]))


def introduced_code(lead: str, block: Block) -> list[str]:
    """Code that fits a note stays whole. Longer code is cut between lines, and fenced anew."""
    whole = code.as_text(block)
    pieces = [whole] if len(whole) <= Note.TEXT_LIMIT else list(_fenced(block))
    *leads, last = prose(lead) or [""]
    if len(together := cues.under(last, pieces[0])) <= Note.TEXT_LIMIT:
        return [*leads, together, *pieces[1:]]
    return [*leads, last, *pieces]


def before_any_secret(parts: Sequence[str]) -> list[str]:
    """A cut may fall between a secret and the words that give it away."""
    for count, pair in enumerate(pairwise(["", *parts])):
        if holds_secret(" ".join(pair)):
            return list(parts[:count])
    return list(parts)


def _first_part(window: str, limit: int) -> int:
    spans = [range(span.start() + 1, span.end()) for span in _SPAN.finditer(f"{window}`")]
    for in_code in (False, True):
        for pattern in _BREAKS:
            cuts = [
                cut.start()
                for cut in pattern.finditer(window)
                if 0 < cut.start() <= limit
                and (in_code or not any(cut.start() in span for span in spans))
            ]
            if cuts:
                return cuts[-1]
    return limit


def _fenced(block: Block) -> Iterator[str]:
    opening, closing = f"```{block.language[:20]}\n", "\n```"
    room = Note.TEXT_LIMIT - len(opening + closing)
    lines = (
        piece
        for line in block.text.split("\n")
        for piece in (prose(line, room) if len(line) > room else [line])
    )
    chunk = next(lines, "")
    for line in lines:
        if len(chunk) + 1 + len(line) > room:
            yield opening + chunk + closing
            chunk = line
        else:
            chunk += "\n" + line
    yield opening + chunk + closing
