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
    if source == "subagent" or "subagent" in as_record(source):
        return Transcript([], unreadable=False)
    began_as_script = source == "exec" or meta.get("originator") == "codex_exec"
    lineage = _first_ancestor(path, meta)
    found: dict[str, Message] = {}
    recognised = scripted = began_as_script
    names_scripts = not began_as_script
    for record in records(path, (b'"user_message"', b'"UserMessage"', b'"turn_trigger"')):
        # A script can resume a person's thread, and a person a script's.
        turn = as_record(as_record(record.get("payload")).get("turn_attribution"))
        if "turn_trigger" in turn:
            # A version that gives a script's first turn no trigger cannot tell them apart.
            names_scripts |= turn["turn_trigger"] == "exec"
            scripted = turn["turn_trigger"] == "exec" or not names_scripts
        if parts := _prompt(record):
            recognised = True
            if not scripted and (text := _typed("\n".join(parts))):
                found.setdefault(text, message(record, text, lineage, text))
    unreadable = not recognised and not _is_idle_fork(path, meta)
    return Transcript(list(found.values()), unreadable=unreadable)


def _is_idle_fork(path: Path, meta: Record) -> bool:
    """A fork only points to its history. A reply in it shows that there was a prompt too."""
    payloads = (as_record(record.get("payload")) for record in records(path, (b'"assistant"',)))
    is_fork = bool(meta.get("forked_from_id") or meta.get("history_base"))
    return is_fork and not any(payload.get("role") == "assistant" for payload in payloads)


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
