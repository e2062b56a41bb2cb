from __future__ import annotations

from pathlib import Path

from memoryportal.client.transcripts import claude, codex
from memoryportal.client.transcripts.records import Transcript, records


def read_transcript(path: Path) -> Transcript:
    # Agents create the file with the first message, so without one nothing was typed.
    if not path.is_file() or path.parent.name == "subagents":
        return Transcript([], unreadable=False)
    is_rollout = "payload" in next(records(path), {})
    return codex.read(path) if is_rollout else claude.read(path)
