"""Markdown with flat YAML properties. Values are read as written: `no` and `1.10` stay text."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import accumulate

import yaml
from django.utils.translation import gettext as _

from memoryportal.core import limits
from memoryportal.core.errors import Invalid

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_PLAIN = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)\Z)[a-z][\w-]*(?: [\w-]+)*", re.I)
# JSON leaves these as they are, but YAML refuses them or takes them for line breaks.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_QUOTED = re.compile(r'"(?:[^"\\\n]|\\.)*+"?')
_FLAGS = {"true": True, "yes": True, "false": False, "no": False, "": None}


class Date(str):
    """Written without quotes, so that Obsidian shows a date."""


Properties = Mapping[str, str | int | list[str] | None]


def render(properties: Properties, body: str, *, extra: str = "") -> str:
    lines = []
    for name, value in properties.items():
        if isinstance(value, list):
            lines += [f"{name}:\n"] * bool(value) + [f"  - {_scalar(item)}\n" for item in value]
        elif value not in (None, ""):
            lines.append(f"{name}: {_scalar(value)}\n")
    return f"---\n{''.join(lines)}{extra}---\n{body}\n"


def _scalar(value: str | int | None) -> str:
    if isinstance(value, Date) or (isinstance(value, str) and _PLAIN.fullmatch(value)):
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


@dataclass(frozen=True)
class Page:
    body: str
    values: dict[str, yaml.Node]
    # Each property's own lines.
    sources: dict[str, str]

    def text(self, name: str) -> str:
        values = self.texts(name)
        if len(values) > 1:
            raise Invalid(_("The property %(name)s takes one value, not a list.") % {"name": name})
        return "".join(values)

    def flag(self, name: str) -> bool | None:
        if (value := self.text(name).lower()) not in _FLAGS:
            raise Invalid(_("The property %(name)s must be true or false.") % {"name": name})
        return _FLAGS[value]

    def texts(self, name: str) -> list[str]:
        nodes = [self.values[name]] if name in self.values else []
        # A list of links without quotes is, to YAML, three lists deep.
        for _depth in range(3):
            lists = (n.value if isinstance(n, yaml.SequenceNode) else [n] for n in nodes)
            nodes = list(dict.fromkeys(node for items in lists for node in items))
        scalars = [node for node in nodes if isinstance(node, yaml.ScalarNode)]
        if len(scalars) < len(nodes):
            raise Invalid(
                _("The property %(name)s must be plain text. Put its value in quotes.")
                % {"name": name}
            )
        given = (node for node in scalars if node.style or node.value not in ("null", "~"))
        return [text for node in given if (text := node.value.strip())]

    def source_without(self, names: Collection[str]) -> str:
        return "".join(source for name, source in self.sources.items() if name not in names)


def has_only_properties(source: str) -> bool:
    lines = [line for line in source.split("\n") if line.strip()]
    return bool(lines) and all(re.match(r"[a-z][\w-]*+:(?: |$)|\s++\S|- ", line) for line in lines)


def is_too_deep(source: str) -> bool:
    """PyYAML takes quadratic time over brackets that stay open."""
    steps = (
        (mark in "[{") - (mark in "]}") for mark in re.findall(r"[][{}]", _QUOTED.sub("", source))
    )
    return max(accumulate(steps), default=0) > limits.MARKDOWN_DEPTH


def find_block(content: str) -> tuple[str, int] | None:
    """What stands between the opening and the closing line, and where the body starts."""
    if not (first := _block_at(content, 0)):
        return None
    # A template or a plugin may add a second block. Text between two rules is none.
    second = _block_at(content, first[1])
    if second and has_only_properties(second[0]) and content[second[1] :].strip():
        return first[0] + second[0], second[1]
    return first


def _block_at(content: str, start: int) -> tuple[str, int] | None:
    opening = _OPENING.match(content, start)
    if opening and (closing := _CLOSING.search(content, opening.end())):
        return content[opening.end() : closing.start()], closing.end()
    return None


def parse(content: str) -> Page:
    line_end = r"(?<!\r)\r+\n" if "\n" in content else r"\r"
    content = re.sub(line_end, "\n", content.removeprefix("\ufeff"))
    if not (opening := _OPENING.match(content)):
        return Page(content.strip(), {}, {})
    if not (block := find_block(content)):
        raise Invalid(_("The front matter has no closing line of three hyphens."))
    source, end = block
    if len(source) > limits.FRONT_MATTER or is_too_deep(source):
        raise Invalid(_("The front matter is too long, or nested too deeply."))
    pairs = _pairs(source, first_line=opening[0].count("\n") + 1)
    names = [str(key.value).lower() for key, _value in pairs]
    if len(set(names)) < len(names):
        raise Invalid(_("The front matter names a property twice. Keep one."))
    starts = [key.start_mark.index for key, _value in pairs] + [len(source)]
    return Page(
        body=content[end:].strip(),
        values={name: value for name, (_key, value) in zip(names, pairs, strict=True)},
        sources={n: source[starts[i] : starts[i + 1]].rstrip() + "\n" for i, n in enumerate(names)},
    )


def _pairs(source: str, *, first_line: int) -> list[tuple[yaml.Node, yaml.Node]]:
    try:
        root = yaml.compose(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        # PyYAML's own message quotes the line, which may hold a secret.
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise Invalid(
            _("The front matter is not valid YAML near line %(line)d. Put the value in quotes.")
            % {"line": first_line + (mark.line if mark else 0)}
        ) from None
    if root is None:
        return []
    is_mapping = isinstance(root, yaml.MappingNode) and not root.flow_style
    if not is_mapping or not all(isinstance(key, yaml.ScalarNode) for key, _value in root.value):
        raise Invalid(_("The front matter must be lines of the form name: value."))
    return list(root.value)
