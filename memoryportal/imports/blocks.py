"""Markdown as a small tree of blocks, each with its line and its text as it was written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.tree import SyntaxTreeNode

from memoryportal.core import limits
from memoryportal.imports import cues
from notes.models import Note

DEEPEST = limits.MARKDOWN_DEPTH
# Blocks only: their text stays as it was written.
_PARSER, _WITHOUT_HTML = (
    MarkdownIt("commonmark", {"maxNesting": DEEPEST, "html": html})
    .enable("table")
    .disable("inline")
    for html in (True, False)
)

_TYPED_BULLET = re.compile(r"^([ \t]*)[•◦▪●–][ \t]+", re.M)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_LAYOUT_TAG = re.compile(
    r"^[ \t]*</?[a-z][^<>\n]*>[ \t]*$|</?(?:details|summary|div|p|b|h\d|img|br)\b[^<>\n]*>", re.M
)
_CALLOUT = re.compile(r"^\[![\w-]+\][+-]?\s*")
# Code spans come first, so that nothing inside one is touched.
_INLINE = re.compile(
    r"(?P<ticks>(?<!`)`++)[^`].{0,2000}?(?P=ticks)"
    r"|(?<![/*])\*\*(?P<bold>[^\s/*.][^*]*)(?<![\s/])\*\*(?![/*])"
    r"|(?P<unseen>!\[[^\[\]]*\]\([^()]*\)|!\[\[[^\[\]]*\]\]|<br */?>)"
    r"|\[\[(?:[^\[\]|]*\|)?(?P<page>[^\[\]]+)\]\]"
    r"|\[(?P<label>[^\[\]]+)\](?:\[(?P<reference>[^\[\]]*)\])?(?!\()"
)


class Shape(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    LIST = auto()
    ITEM = auto()
    ROW = auto()
    CODE = auto()
    TOO_DEEP = auto()


@dataclass(frozen=True)
class Block:
    shape: Shape
    line: int
    text: str = ""
    children: list["Block"] = field(default_factory=list)
    # A heading's rank, or an item's place in a numbered list.
    number: int = 0
    language: str = ""
    # A paragraph before its markup was tidied, or a row without its headers.
    source: str = ""
    # The line after it.
    end: int = 0


def parse(markdown: str) -> list[Block]:
    return _Reader(_PARSER, 1, {}).read(_TYPED_BULLET.sub(r"\1- ", markdown))


def blank_out(pattern: re.Pattern[str], text: str) -> str:
    """Remove what matches, and keep every other line's number."""
    return pattern.sub(lambda match: "\n" * match[0].count("\n"), text)


class _Reader:
    def __init__(self, parser: MarkdownIt, first_line: int, found: dict[str, Any]) -> None:
        self.parser, self.first_line = parser, first_line
        # The parser collects the targets of reference links here.
        self.found = found

    def read(self, markdown: str) -> list[Block]:
        return self._inside(SyntaxTreeNode(self.parser.parse(markdown, self.found)))

    def _inside(self, parent: SyntaxTreeNode) -> list[Block]:
        return [block for node in parent.children for block in self._blocks(node)]

    def _blocks(self, node: SyntaxTreeNode) -> Iterator[Block]:
        line = self._line(node)
        match node.type:
            case "list_item" | "blockquote" if node.level >= DEEPEST - 3:
                yield Block(Shape.TOO_DEEP, line)
            case "heading":
                text = self._tidy(node.children[0].content)
                yield Block(Shape.HEADING, line, text, number=int(node.tag[1]))
            case "paragraph":
                yield from self._paragraphs(_CALLOUT.sub("", node.children[0].content), line)
            case "bullet_list":
                yield Block(Shape.LIST, line, children=self._inside(node))
            case "ordered_list":
                places = enumerate(self._inside(node), int(node.attrs.get("start", 1)))
                items = [replace(item, number=place) for place, item in places]
                yield Block(Shape.LIST, line, children=items)
            case "list_item":
                yield Block(Shape.ITEM, line, children=self._inside(node))
            case "blockquote":
                yield from self._inside(node)
            case "table":
                yield Block(Shape.LIST, line, children=list(self._rows(node)))
            case "fence" | "code_block" if node.content.strip():
                language = "".join(node.info.lower().split()[:1])
                yield Block(Shape.CODE, line, node.content.strip("\n"), language=language)
            case "html_block":
                text = _LAYOUT_TAG.sub("", blank_out(_COMMENT, node.content))
                unindented = re.sub(r"(?m)^[ \t]{4,}", "", text)
                yield from _Reader(_WITHOUT_HTML, line, self.found).read(unindented)

    def _paragraphs(self, content: str, first_line: int) -> Iterator[Block]:
        """Lines are wrapped text, unless they have labels or are too many whole sentences."""
        lines = content.split("\n")
        one_a_line = len(content) > Note.TEXT_LIMIT and all(map(cues.is_sentence, lines))
        starts = [
            number
            for number, line in enumerate(lines)
            if number == 0 or one_a_line or cues.has_label(line)
        ]
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            source = cues.unwrap(lines[start:end])
            if text := self._tidy(source):
                yield Block(
                    Shape.PARAGRAPH, first_line + start, text, source=source, end=first_line + end
                )

    def _rows(self, table: SyntaxTreeNode) -> Iterator[Block]:
        head, *rows = (row for part in table.children for row in part.children)
        headers = self._cells(head)
        for row in rows:
            cells = self._cells(row)
            named = [cues.under(h, cell) for h, cell in zip(headers, cells, strict=True) if cell]
            if named:
                yield Block(Shape.ROW, self._line(row), "; ".join(named), source=": ".join(cells))

    def _cells(self, row: SyntaxTreeNode) -> list[str]:
        return [self._tidy(cell.children[0].content) for cell in row.children]

    def _line(self, node: SyntaxTreeNode) -> int:
        return self.first_line + (node.map or (0, 0))[0]

    def _tidy(self, source: str) -> str:
        """Other emphasis stays as typed, since `__init__.py` and `**/*.ts` would pass for it."""
        return _INLINE.sub(self._plain, source).strip()

    def _plain(self, match: re.Match[str]) -> str:
        if match["label"]:
            name = normalizeReference(match["reference"] or match["label"])
            target = self.found.get("references", {}).get(name)
            return f"[{match['label']}]({target['href']})" if target else match[0]
        if match["bold"]:
            return self._tidy(match["bold"])
        return " " if match["unseen"] else match["page"] or match[0]
