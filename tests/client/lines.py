"""Transcript lines in the shapes that the agents write."""

import json
from datetime import UTC, datetime
from uuid import uuid4

PRIVATE = "PRIVATE"
RULE = "From now on we deploy on Tuesdays."


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    stamp = {"timestamp": datetime.now(UTC).isoformat().replace("+00:00", "Z")}
    path.write_text("".join(json.dumps(stamp | record) + "\n" for record in records))
    return path


def text(words):
    return {"type": "text", "text": words}


def user(content, **fields):
    message = {"role": "user", "content": content}
    return {"type": "user", "uuid": str(uuid4()), "message": message, **fields}


def queued(prompt, **fields):
    attachment = {"type": "queued_command", "commandMode": "prompt", "prompt": prompt, **fields}
    return {"type": "attachment", "attachment": attachment}


def meta(**fields):
    return {"type": "session_meta", "payload": {"id": "t1", "source": "cli", **fields}}


def event(**payload):
    return {"type": "event_msg", "payload": payload}


def said(message):
    return event(type="user_message", message=message)


def completed(kind, *content):
    return event(type="item_completed", item={"type": kind, "content": list(content)})


def response(role, words):
    content = [{"type": "input_text", "text": words}]
    return {"type": "response_item", "payload": {"role": role, "content": content}}


MACHINE_ORIGINS = [
    "task-notification",
    "peer",
    "channel",
    "coordinator",
    "auto-continuation",
    "observer",
    "observer-activity",
    "unclassified",
]
HUMAN = {"kind": "human"}
IMAGE = {"type": "image", "source": {"data": PRIVATE}}

# Each holds RULE as the person's words, and nothing else of theirs.
CLAUDE_TYPED = {
    "an old line": user(RULE),
    "a typed line": user([text(RULE)], origin={"kind": "human"}, promptSource="typed"),
    "a front end's line": user(RULE, promptSource="sdk", origin=HUMAN, entrypoint="sdk-ts"),
    "a front end's queued line": queued(RULE, origin=HUMAN) | {"entrypoint": "sdk-ts"},
    "an editor's unmarked line": user([text(RULE)], promptSource="sdk", entrypoint="claude-vscode"),
    "a queued line": user(RULE, promptSource="queued"),
    "a queued attachment": queued(RULE),
    "a queued attachment in blocks": queued([text(RULE), IMAGE], origin={"kind": "human"}),
    "a reminder in front": user(f"<system-reminder>{PRIVATE}</system-reminder>\n{RULE}"),
    "an opened file": user([text(f"<ide_opened_file>{PRIVATE}</ide_opened_file>"), text(RULE)]),
    "a selection": user(f"<ide_selection>\n{PRIVATE}\n</ide_selection>{RULE}"),
    "a selection that holds its closing tag": user(
        f"<ide_selection></ide_selection>{PRIVATE}</ide_selection>{RULE}"
    ),
    "a paste": user(f'<pasted_content id="a">{PRIVATE}</pasted_content id="a">{RULE}'),
    "a paste closed without id": user(f'<pasted_content id="a">{PRIVATE}</pasted_content>{RULE}'),
    "two pastes": user(
        f'<pasted_content id="a">{PRIVATE}</pasted_content>{RULE}'
        f'<pasted_content id="b">{PRIVATE}</pasted_content>'
    ),
    "a paste that holds closing tags": user(
        f'{RULE}<pasted_content id="a"></pasted_content>{PRIVATE}</pasted_content id="b">'
        f'{PRIVATE}</pasted_content id="a">'
    ),
    "a paste that never closes": user(f'{RULE} <pasted_content id="a">{PRIVATE}'),
    "a fenced file": user(f"{RULE}\n```python\n{PRIVATE}\n```"),
    "an image and a document": user(
        [text(f"[Image #1] {RULE}"), IMAGE, {"type": "document", "text": PRIVATE}]
    ),
    "characters that cannot be stored": user(f"{RULE}\0\ud83d"),
}
CLAUDE_NOT_TYPED = {
    "a reply": user([text(PRIVATE)], type="assistant"),
    "bookkeeping": {"type": "queue-operation", "operation": "enqueue", "content": PRIVATE},
    "an unknown kind": user(PRIVATE, type="new-kind"),
    "a tool result": user([{"type": "tool_result", "content": PRIVATE}, text(PRIVATE)]),
    "a flagged tool result": user(PRIVATE, toolUseResult={"stdout": PRIVATE}),
    "a summary": user(PRIVATE, isCompactSummary=True),
    "a transcript-only line": user(PRIVATE, isVisibleInTranscriptOnly=True),
    "an unflagged summary": user(f"This session is being continued from {PRIVATE}"),
    "a meta line": user(PRIVATE, isMeta=True),
    "a skill body": user(PRIVATE, sourceToolUseID="t1"),
    "a subagent's prompt": user(PRIVATE, isSidechain=True),
    "a subagent's queued prompt": queued(PRIVATE) | {"isSidechain": True},
    "a slash command": user(
        f"<command-message>{PRIVATE}</command-message><command-name>/x</command-name>"
        f"<command-args>{PRIVATE}</command-args>"
    ),
    **{
        tag: user(f"<{tag}>{PRIVATE}</{tag}>")
        for tag in (
            "local-command-stdout",
            "bash-input",
            "bash-stdout",
            "bash-stderr",
            "task-notification",
            "system-reminder",
            "some-new-tag",
        )
    },
    **{f"origin {kind}": user(PRIVATE, origin={"kind": kind}) for kind in MACHINE_ORIGINS},
    **{
        f"source {source}": user(PRIVATE, promptSource=source)
        for source in ("system", "sdk", "suggestion_accepted")
    },
    "an SDK script": user([text(PRIVATE)], promptSource="sdk", entrypoint="sdk-py"),
    "an older script": user(PRIVATE, entrypoint="sdk-cli"),
    "a script's queued line": queued(PRIVATE) | {"entrypoint": "sdk-ts"},
    "a script that an editor ran": user(PRIVATE, promptSource="sdk", entrypoint="claude-vscode"),
    "an editor's notification": user(
        [text(PRIVATE)], promptSource="sdk", entrypoint="claude-vscode", origin={"kind": "peer"}
    ),
    "an accepted suggestion": user(PRIVATE, promptSource="suggestion_accepted", origin=HUMAN),
    "hook feedback": user(f"Stop hook feedback:\n{PRIVATE}"),
    "an interruption": user([text(f"[Request interrupted by user] {PRIVATE}")]),
    "a queued notification": queued(PRIVATE, commandMode="task-notification"),
    "a queued peer message": queued(PRIVATE, origin={"kind": "peer"}),
    "hook context": queued(PRIVATE, type="hook_additional_context"),
    "more than anybody types": user(PRIVATE * 3000),
    "content of another shape": user({"text": PRIVATE}),
}
CODEX_TYPED = {
    "the older event": said(RULE),
    "the newer event": completed("UserMessage", text(RULE), IMAGE),
    "editor context": said(f"# Context from my IDE\n{PRIVATE}\n## My request for Codex:\n{RULE}"),
    "the shorter heading": said(f"## My request:\n{PRIVATE}\n## My request:\n{RULE}"),
    "a fenced file": said(f"~~~\r\n{PRIVATE}\r\n~~~\r\n{RULE}"),
}
CODEX_NOT_TYPED = {
    "a response item of the user": response("user", PRIVATE),
    "a reply": response("assistant", PRIVATE),
    "a reply event": event(type="agent_message", message=PRIVATE),
    "a completed reply": completed("AgentMessage", text(PRIVATE)),
    "a summary": {"type": "compacted", "payload": {"type": "user_message", "message": PRIVATE}},
    "turn context": {"type": "turn_context", "payload": {"user_instructions": PRIVATE}},
    "injected instructions": said(f"# AGENTS.md instructions\n{PRIVATE}"),
    "editor context alone": said(f"# Context from my IDE setup:\n{PRIVATE}"),
    **{
        tag: said(f"<{tag}>{PRIVATE}</{tag}>")
        for tag in ("environment_context", "skill", "turn_aborted", "subagent_notification")
    },
}
