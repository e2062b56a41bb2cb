"""Cuts a note into the claims that can be contradicted one by one."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]

# So short a note is read whole, since its sentences explain each other.
LONGEST_WHOLE = 180
_SHORTEST_CLAIM = 40
_LONGEST_CONTEXT = 60

SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[^\sa-z])|(?<=[。！？])")
_REFERS_BACK = re.compile(
    r"(?:this(?! (?:repo|project|file|doc|guide|code|package|app|librar|folder|director|is an? ))"
    r"|these|that|those|it(?! is \w+ to)|they|both|instead|otherwise|then|however|but"
    r"|in (?:this|that) case|exceptions?(?=:)|how to apply"
    r"|bu(?! (?:proje|depo|dosya|belge))|bunun|bunlar\w*|aksi|ancak|yoksa|istisna(?=:))\b"
    r"|否则|但是",
    re.I,
)
_CODE = re.compile(r"```.*?```|`[^`]*`", re.S)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LABEL = re.compile(rf"[^:.]{{1,{_LONGEST_CONTEXT}}}:(?= )")


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.match(text))


def sentences(text: str) -> list[Span]:
    without_code = _CODE.sub(lambda code: "`" * len(code[0]), text)
    starts = sorted({0, *(end.end() for end in SENTENCE_END.finditer(without_code)), len(text)})
    return [(start, len(text[:end].rstrip())) for start, end in pairwise(starts)]


def of(text: str) -> list[Span]:
    """A sentence that is very short, or leans on the one before, stays with it."""
    if len(text) <= LONGEST_WHOLE:
        return [(0, len(text))]
    found: list[Span] = []
    for start, end in sentences(text):
        is_short = found and min(end - start, found[-1][1] - found[-1][0]) < _SHORTEST_CLAIM
        if found and (is_short or refers_back(text[start:end])):
            start = found.pop()[0]
        found.append((start, end))
    return found


def context_of(heading: str, paths: Sequence[str]) -> str:
    """Where a note holds, in the few words that the model reads before it."""
    folders = {re.split(r"[*?\[]", path.removeprefix("**/"))[0].strip("/") for path in paths}
    folder = folders.pop() if len(folders) == 1 else ""
    return ", ".join(part[-_LONGEST_CONTEXT:] for part in (folder, heading) if part)


def searchable(text: str, context: str = "") -> str:
    """The words by which a note's rivals are found: also those inside `camelCase` names."""
    inner = (_HUMP.sub(" ", word) for word in re.findall(r"\w+", text) if _HUMP.search(word))
    return " ".join([context, text, *inner])


def worded(text: str, context: str = "", span: Span | None = None) -> str:
    """As the model reads a claim. A label that opens the note governs all its claims."""
    start, end = span or (0, len(text))
    label = _LABEL.match(text) if start else None
    return " ".join(filter(None, (context and f"[{context}]", label and label[0], text[start:end])))
