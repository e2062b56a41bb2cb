"""Codex's rollouts."""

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

_REQUEST_HEADING = re.compile(r"^## My request(?: for Codex)?:", re.M)
_INJECTED = re.compile(
    r"# AGENTS\.md|# Context from my IDE|# Files mentioned|<skill>|<[a-z]+_\w+[\s>]"
)


def read(path: Path) -> Transcript:
    meta = _meta(path)
    source = meta.get("source")
    by_subagent = source == "subagent" or "subagent" in as_record(source)
    if by_subagent or source == "exec" or meta.get("originator") == "codex_exec":
        return Transcript([], unreadable=False)
    lineage = _first_ancestor(path, meta)
    found: dict[str, Message] = {}
    recognised = False
    for record in records(path, (b'"user_message"', b'"UserMessage"')):
        if parts := _prompt(record):
            recognised = True
            if text := _typed("\n".join(parts)):
                found.setdefault(text, message(record, text, lineage, text))
    return Transcript(list(found.values()), unreadable=not recognised)


def _meta(path: Path) -> Record:
    for record in records(path, (b'"session_meta"',)):
        if record.get("type") == "session_meta":
            return as_record(record.get("payload"))
    return {}


def _first_ancestor(path: Path, meta: Record) -> str:
    """Messages have no ids, and a fork replays them, so a whole family shares one name."""
    sessions = next((folder for folder in path.parents if folder.name == "sessions"), None)
    family = [str(meta.get("id") or path.name)]
    while (parent := str(meta.get("forked_from_id") or "")) and parent not in family:
        family.append(parent)
        if not sessions or not re.fullmatch(r"[\w-]+", parent):
            break
        rollout = next(sessions.glob(f"*/*/*/rollout-*-{parent}*"), None)
        meta = _meta(rollout) if rollout else {}
    return family[-1]


def _prompt(record: Record) -> list[str]:
    if record.get("type") != "event_msg":
        return []
    payload = as_record(record.get("payload"))
    item = as_record(payload.get("item"))
    if payload.get("type") == "user_message":
        return texts(payload.get("message"))
    if payload.get("type") == "item_completed" and item.get("type") == "UserMessage":
        return texts(item.get("content"))
    return []


def _typed(text: str) -> str:
    # After the last heading, since an open file may hold one too.
    request = _REQUEST_HEADING.split(text)[-1].strip()
    return "" if _INJECTED.match(request) else own_words(request)
