"""What the transcript formats have in common."""

from __future__ import annotations

import gzip
import hashlib
import json
import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

Record = dict[str, Any]

# The portal's limit. Anything longer was pasted.
MAX_MESSAGE_CHARS = 20_000

_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.M | re.S)
_IMAGE_MARKER = re.compile(r"\[(?:Image|Pasted text) #\d+[^\]\n]{0,40}\]|\[Image: [^\]\n]{0,500}\]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Message(NamedTuple):
    id: str
    text: str
    typed_at: float | None


class Transcript(NamedTuple):
    messages: list[Message]
    # Nothing was recognised, so the format may have changed. A script's session is not that.
    unreadable: bool


def records(path: Path, wanted: tuple[bytes, ...] = (b"{",)) -> Iterator[Record]:
    """The objects on lines that hold one of `wanted`. Most lines are not worth parsing."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            for line in lines:
                if any(word in line for word in wanted) and (record := _parse(line)):
                    yield record
    except (OSError, EOFError, zlib.error):
        return


def _parse(line: bytes) -> Record:
    try:
        return as_record(json.loads(line.decode("utf-8-sig")))
    except (ValueError, RecursionError):
        return {}


def as_record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def texts(content: object) -> list[str]:
    """Content is a string or a list of blocks, of which only text counts."""
    if isinstance(content, str):
        return [content]
    blocks = map(as_record, content if isinstance(content, list) else [])
    return [b["text"] for b in blocks if b.get("type") == "text" and isinstance(b.get("text"), str)]


def own_words(text: str) -> str:
    """A fenced block is how people paste a file where the agent does not mark pastes."""
    text = _FENCED.sub("", text.replace("\r\n", "\n"))
    text = _UNSTORABLE.sub("", _IMAGE_MARKER.sub("", text)).strip()
    return text if len(text) <= MAX_MESSAGE_CHARS else ""


def message(record: Record, text: str, *identity: object) -> Message:
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]
    return Message(digest, text, _moment(record.get("timestamp")))


def _moment(timestamp: object) -> float | None:
    # Python 3.9 reads neither "Z" nor fractions of any length but three and six.
    text = re.sub(r"\.(\d+)", lambda m: "." + m[1].ljust(6, "0")[:6], str(timestamp))
    try:
        return datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
