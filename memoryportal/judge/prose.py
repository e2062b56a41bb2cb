"""A message's shape: what was typed and what was pasted, and where words and sentences end."""

import re
import unicodedata

# The tokeniser turns a line break into a space, and the model needs to see it.
LINE_BREAK = " ¶ "
# Stands for what was cut, so that the words around it are not read as one sentence.
PASTE = "[…]"
# The model's own token between two texts.
SEPARATOR = " [SEP] "

_FENCED = re.compile(r"(`{3,}|~{3,}).*?(?:\1|\Z)", re.S)
_NOT_TYPED = re.compile(
    r"""\s*>                                # a quotation
    | \W{0,2}\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d | \W{0,2}\d\d:\d\d:\d\d    # a log's time stamp
    | \W{0,2}(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b
    | (?:\ {4}|\t)\s*(?![-*•]\ |\d+[.)]\ )\S  # indented code or a stack frame
    """,
    re.X,
)
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？¶]")
_TURKISH = re.compile("[ğışĞİŞ]")
# Below this, scripts put spaces between words.
_FIRST_UNSPACED = "\u2e80"


def typed(message: str) -> str:
    """The message on one line, without code blocks, quotations and log lines."""
    lines: list[str] = []
    for line in _FENCED.sub(f"\n{PASTE}\n", message).splitlines():
        line = PASTE if _NOT_TYPED.match(line) else " ".join(line.split())
        if line and [*lines[-1:], line] != [PASTE, PASTE]:
            lines.append(line)
    return "" if lines == [PASTE] else LINE_BREAK.join(lines)


def after(before: str, text: str) -> str:
    """Two typed texts as the model reads them."""
    return f"{before}{SEPARATOR}{text}" if before else text


def passages(text: str, longest: int) -> list[str]:
    """Cut between sentences, unless one is too long by itself."""
    found, start = [], 0
    while len(text) - start > longest:
        ends = [end.end() for end in _SENTENCE_END.finditer(text, start, start + longest)]
        end = ends[-1] if ends else start + longest
        found.append(text[start:end])
        start = end
    return [words for passage in (*found, text[start:]) if (words := passage.strip(LINE_BREAK))]


def restored(text: str) -> str:
    return text.replace(LINE_BREAK, "\n").strip(LINE_BREAK)


def as_sentence(words: str) -> str:
    """Words from the middle of a sentence, made to stand alone."""
    words = " ".join(words.split()).strip(",;:、， ")
    first = words.partition(" ")[0].rstrip(",")
    # Names such as `iOS` or `main.py` keep their case.
    if re.fullmatch(r"[^\W\d_]+(['’][^\W\d_]+)?", first) and first.islower():
        capital = "İ" if words[0] == "i" and _TURKISH.search(words) else words[0].upper()
        words = capital + words[1:]
    if words.endswith((".", "!", "?", "。", "！", "？")):
        return words
    unspaced = unicodedata.name(words[-1:] or " ", "").startswith(("CJK", "HIRAGANA", "KATAKANA"))
    return words + ("。" if unspaced else ".")


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    return (
        max((at for at in ends if at <= start + 1), default=0),
        min((at for at in ends if at >= end), default=len(text)),
    )


def is_word_edge(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) < 2 or not (pair.isalnum() and max(pair) < _FIRST_UNSPACED)
