"""What a Markdown file holds besides its words: comments, layout tags and merge leftovers."""

import re
from collections.abc import Iterator

_FENCE = re.compile(r"[ \t>]*+(?:[-*+] |\d{1,9}[.)] )?(`{3,}+(?=[^`]*$)|~{3,})")
# Code spans come first, so that nothing inside one is touched. "100%% sure" opens no comment.
_OPENING = re.compile(r"`[^`\n]*+`|<!--|(?<![\w%])%%")
_CLOSING = {"<!--": "-->", "%%": "%%"}
# A closing tag, or a component of MDX.
_LONE_TAG = re.compile(r" {0,3}(?:</[A-Za-z][\w.-]*+>|<[A-Z][a-z][\w.]*+(?:\s[^<>]*+)?>)\s*+")
_WRAPPED = re.compile(r"( {0,3})<([A-Z][a-z]\w*+)(?:\s[^<>]*+)?>(.*)</\2>\s*+")


def conflict_line(text: str) -> int | None:
    """Where Git's conflict markers begin. A file may show them in a code block, to explain them."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    lines = (row for row in _lines(text) if re.match(r"(?:<{7}(?: |$)|>{7} \S)", row[1]))
    return next((number for number, _line, in_code in lines if not in_code), None)


def without_markup(text: str) -> str:
    """Every line keeps its number. A comment that never closes is text."""
    last = {opening: text.rfind(closing) for opening, closing in _CLOSING.items()}
    kept, fence, resume, start = [], "", 0, 0
    for line in text.split("\n"):
        end = start + len(line)
        if resume <= start and (fence or _FENCE.match(line)):
            fence = _fence_after(line, fence)
            kept.append(line)
        else:
            pieces, at = [], max(start, resume)
            while at < end and (found := _OPENING.search(text, at, end)):
                if last.get(found[0], -1) < found.end():
                    pieces.append(text[at : found.end()])
                    at = found.end()
                else:
                    pieces.append(text[at : found.start()].removesuffix(" "))
                    closing = _CLOSING[found[0]]
                    at = resume = text.index(closing, found.end()) + len(closing)
            kept.append(_untagged("".join([*pieces, text[at:end]])))
        start = end + 1
    return "\n".join(kept)


def _untagged(line: str) -> str:
    if _LONE_TAG.fullmatch(line):
        return ""
    wrapped = line.rstrip().endswith(">") and _WRAPPED.fullmatch(line)
    return wrapped[1] + wrapped[3] if wrapped else line


def _lines(text: str) -> Iterator[tuple[int, str, bool]]:
    fence = ""
    for number, line in enumerate(text.split("\n"), 1):
        yield number, line, bool(fence)
        fence = _fence_after(line, fence)


def _fence_after(line: str, fence: str) -> str:
    """The fence that is open below this line."""
    if not (found := _FENCE.match(line)):
        return fence
    if not fence:
        return found[1]
    return "" if found[1].startswith(fence) and not line[found.end() :].strip() else fence
