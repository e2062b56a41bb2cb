"""Claude Code's transcripts."""

from __future__ import annotations

import re
from pathlib import Path

from memoryportal.client.transcripts.records import (
    Message,
    Record,
    Transcript,
    as_record,
    message,
    own_words,
    records,
    texts,
)

_TYPED_SOURCES = (None, "typed", "queued")
_SCRIPTED_SOURCES = ("sdk", "suggestion_accepted", "system")
# Front ends that do not always mark a person's message with its origin.
_EDITORS = ("claude-vscode", "claude-desktop")
_NOT_TYPED_FLAGS = (
    "isSidechain",
    "isMeta",
    "isCompactSummary",
    "isVisibleInTranscriptOnly",
    "sourceToolUseID",
    "toolUseResult",
)
_MACHINE_OPENINGS = (
    "This session is being continued",
    "Stop hook feedback:",
    "[Request interrupted",
    "Caveat: The messages below",
)
_COMMAND = re.compile(r"<(?:command-(?:name|message|args)|local-command-[\w-]+|bash-[\w-]+)>")
_SPAN_OPENING = re.compile(r"<(pasted_content|system-reminder|ide_\w+)((?:\s[^<>]{0,200})?)>")
# Whatever else opens with a tag such as <task-notification> was put there by a program.
_MACHINE_TAG = re.compile(r"<task-notification>|\A<[a-z]+[-_][\w-]+[\s>]")


def read(path: Path) -> Transcript:
    found: dict[str, Message] = {}
    recognised = False
    for record in records(path, (b'"user"', b'"queued_command"')):
        # A fork of a compacted session may hold no prompt but the summary.
        recognised |= record.get("isCompactSummary") is True
        parts = _prompt(record)
        if not parts or record.get("promptSource") not in _TYPED_SOURCES + _SCRIPTED_SOURCES:
            continue
        # Commands, scripts and bare pastes yield nothing, but show that the format still holds.
        recognised = True
        if text := _typed(record, parts):
            # A fork keeps the uuid. Keying by text joins a queued message to its later copy.
            identity = record.get("uuid") or (record.get("timestamp"), text)
            found.setdefault(text, message(record, text, identity))
    return Transcript(list(found.values()), unreadable=not recognised)


def _prompt(record: Record) -> list[str]:
    """The texts of a line that stands where a person's message would."""
    attachment = as_record(record.get("attachment"))
    if record.get("type") == "user":
        source, content = record, as_record(record.get("message")).get("content")
    elif record.get("type") == "attachment" and attachment.get("type") == "queued_command":
        if attachment.get("commandMode") != "prompt":
            return []
        source, content = attachment, attachment.get("prompt")
    else:
        return []
    blocks = content if isinstance(content, list) else []
    if (
        any(record.get(flag) or source.get(flag) for flag in _NOT_TYPED_FLAGS)
        or any(as_record(block).get("type") == "tool_result" for block in blocks)
        or not (_from_human(record) and _from_human(source))
    ):
        return []
    return texts(content)


def _from_human(record: Record) -> bool:
    origin = record.get("origin")
    return origin is None or as_record(origin).get("kind") == "human"


def _by_a_person(record: Record) -> bool:
    """Front ends and scripts both come in through the SDK."""
    source, entrypoint = record.get("promptSource"), str(record.get("entrypoint"))
    # Older lines and queued ones name no source.
    if source != "sdk" and not (source is None and entrypoint.startswith("sdk-")):
        return source in _TYPED_SOURCES
    origin = as_record(record.get("attachment") or record).get("origin")
    if as_record(origin).get("kind") == "human":
        return True
    # A `claude -p` that an editor's agent runs inherits the entrypoint, but writes no blocks.
    content = as_record(record.get("message")).get("content")
    return entrypoint in _EDITORS and isinstance(content, list)


def _typed(record: Record, parts: list[str]) -> str:
    if not _by_a_person(record):
        return ""
    text = _cut_spans("\n".join(parts)).strip()
    if text.startswith(_MACHINE_OPENINGS) or _COMMAND.search(text) or _MACHINE_TAG.search(text):
        return ""
    return own_words(text)


def _cut_spans(text: str) -> str:
    kept, position = [], 0
    while opening := _SPAN_OPENING.search(text, position):
        kept.append(text[position : opening.start()])
        position = _span_end(text, opening)
    return "".join([*kept, text[position:]])


def _span_end(text: str, opening: re.Match[str]) -> int:
    """A span that never closes takes the rest of the text."""
    tag, attributes = opening.groups()
    named, bare = f"</{tag}{attributes}>", f"</{tag}>"
    if attributes and (end := text.find(named, opening.end())) >= 0:
        return end + len(named)
    # A pasted or selected file may itself hold such tags, so they are counted. A closing tag
    # too many shows that the one before it was part of the file.
    end, depth = len(text), 1
    for found in re.compile(rf"<{tag}[\s>]|{bare}").finditer(text, opening.end()):
        if found[0] == bare:
            depth -= 1
            end = found.end() if depth <= 0 else end
        elif depth <= 0:
            break
        else:
            depth += 1
    return end
