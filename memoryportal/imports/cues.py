"""Signs in a text of how it hangs together with its neighbours, and ways to join them.

Joining adds punctuation and no words, so that a note stays in its author's language.
"""

import re
from collections.abc import Iterable, Sequence

from memoryportal.judge.claims import SENTENCE_END, refers_back
from memoryportal.judge.words import fold

LABEL_WORDS = 4

_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_WORD = re.compile(rf"`[^`]*`|[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_NEEDLESS_BREAK = re.compile(rf"(?<=[{_UNSPACED}])\n(?=[{_UNSPACED}])")
_LABEL = re.compile(r"\s*\*\*[^*]+(?:[:：]\*\*|\*\*[:：])")
_EXAMPLE = re.compile(
    r"(?:e\.g\.|for (?:example|instance)|examples?[:,]|örneğin|örnek:|örn\.|例如|示例[:：])", re.I
)
_REASON = re.compile(r"(?:why|reason|rationale|neden|gerekçe|原因)\s*[:：]\s*(.+)", re.I)
_NUMBERING = re.compile(
    r"^\W*?\d{1,2}(?:\.\d{1,2})*[.)]\s+"
    r"|^[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff\s]+"
)
# Titles that any instruction file might have. They name no subject.
_EMPTY_TITLE = re.compile(
    r"(?:claude|agents?|gemini|memory|readme|index)(?:\.local)?(?:\.md)?"
    r"|(?:(?:repository|project|agent|claude|claude code|cursor|general|important|other) )?"
    r"(?:guidelines|instructions|rules|notes|memory|memory index|overview)"
    r"|general|important|misc|miscellaneous|other|introduction|genel|kurallar|notlar|diger"
)


def has_label(source: str) -> bool:
    return bool(_LABEL.match(source))


def is_sentence(text: str) -> bool:
    return text.rstrip().endswith(tuple(".!?。！？"))


def announces(text: str) -> bool:
    return text.endswith((":", "："))


def is_label(text: str) -> bool:
    return announces(text) or (word_count(text) <= LABEL_WORDS and not is_sentence(text))


def is_example(text: str) -> bool:
    return bool(_EXAMPLE.match(text))


def leans_on_the_last(text: str) -> bool:
    return is_example(text) or refers_back(text)


def reason_in(text: str) -> str:
    return match[1] if (match := _REASON.match(text)) else ""


def word_count(text: str) -> int:
    return len(_WORD.findall(text))


def undecorated(heading: str) -> str:
    return " ".join(_NUMBERING.sub("", heading).rstrip(":： ").split())


def subject_of(heading: str) -> str:
    """Empty if the heading names no subject."""
    text = undecorated(heading)
    return "" if _EMPTY_TITLE.fullmatch(fold(text)) else text


def last_sentence(text: str) -> tuple[str, str]:
    """The text up to its last sentence, and that sentence."""
    start = max((m.end() for m in SENTENCE_END.finditer(text) if m.end() < len(text)), default=0)
    return text[:start].strip(), text[start:]


def unwrap(lines: Iterable[str]) -> str:
    text = "\n".join(line.strip().removesuffix("\\") for line in lines)
    return _NEEDLESS_BREAK.sub("", text).replace("\n", " ")


def under(lead: str, text: str) -> str:
    """`text` after what introduces it."""
    if not (lead and text):
        return lead or text
    if lead.endswith(("：", "。")):
        return lead + text
    return f"{lead} {text}" if announces(lead) or is_sentence(lead) else f"{lead}: {text}"


def in_a_row(texts: Sequence[str]) -> str:
    joined = ""
    for text in filter(None, texts):
        closed = is_sentence(joined) or announces(joined) or joined.endswith((",", ";", "```"))
        joined += (" " if closed else "; ") + text if joined else text
    return joined
