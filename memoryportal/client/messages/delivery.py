"""The background process that reads a transcript and sends the person's messages."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

from memoryportal.client import home, logins
from memoryportal.client.errors import Problem, Refused
from memoryportal.client.messages import consent, ledger, outbox
from memoryportal.client.messages.outbox import Session
from memoryportal.client.portal import Portal
from memoryportal.client.repository import Link
from memoryportal.client.transcripts.formats import read_transcript
from memoryportal.client.transcripts.records import Message

MAX_BATCH_MESSAGES = 200
MAX_BATCH_BYTES = 900_000
# What became of each repository's last session, for doctor to show.
OUTCOMES = "outcomes.json"


def main(attempt: str, argument: str) -> None:
    if attempt == outbox.FIRST:
        _first_attempt(Path(argument))
    else:
        _retry(login=argument)


def _first_attempt(entry: Path) -> None:
    if session := outbox.load(entry):
        try:
            portal = _portal(session)
            session = session._replace(switch_was_on=_ask_switch(portal, session))
            _deliver(portal, session)
        except Problem as problem:
            if session.switch_was_on:
                outbox.add(session, outbox.RETRY)
                _record(session, f"not sent yet. {problem}")
            else:
                _withhold(session)
    entry.unlink(missing_ok=True)


def _retry(login: str) -> None:
    for entry in outbox.waiting():
        session = outbox.load(entry)
        if not session or session.login != login:
            continue
        try:
            portal = _portal(session)
            on = _ask_switch(portal, session) and session.switch_was_on
        except Problem:
            continue  # The one retry is not spent on a portal that is still away.
        if outbox.take(entry):
            try:
                _deliver(portal, session._replace(switch_was_on=on))
            except Problem as problem:
                _record(session, f"given up after a second attempt. {problem}")


def _portal(session: Session) -> Portal:
    # Not read from the repository: a worktree is often gone by now.
    url, _, workspace = session.login.partition(" ")
    return logins.portal_for(Link(url, workspace, session.project, "full", []))


def _ask_switch(portal: Portal, session: Session) -> bool:
    me = portal.me()
    if logins.key(portal.url, me.workspace) != session.login:
        raise Problem("The token in use is not for the workspace that you agreed to send to.")
    consent.note_switch(session.login, on=me.learn_from_coding)
    return me.learn_from_coding


def _deliver(portal: Portal, session: Session) -> None:
    agreed = consent.stored(Path(session.repository))
    if not agreed or agreed.login != session.login:
        return
    if not session.switch_was_on:
        _withhold(session)
        return
    transcript = read_transcript(Path(session.transcript))
    settled = ledger.settled()
    unsettled = [message for message in transcript.messages if message.id not in settled]
    new = [m for m in unsettled if m.typed_at is None or m.typed_at >= agreed.since]
    batches = [[]] if transcript.unreadable else list(_batches(new))
    try:
        for batch in batches:
            _post(portal, session, batch, final=batch is batches[-1])
            ledger.settle(message.id for message in batch)
    except Refused as refusal:
        if refusal.code != "consent_off":
            raise
        consent.note_switch(session.login, on=False)
        _withhold(session)
        return
    outcome = "no message could be read." if transcript.unreadable else f"{len(new)} sent."
    if early := len(unsettled) - len(new):
        outcome += f" {early} held back, typed before sending was allowed."
    _record(session, outcome)


def _post(portal: Portal, session: Session, batch: list[Message], *, final: bool) -> None:
    body = {
        "channel": "coding",
        "thread": session.thread,
        "final": final,
        "messages": [{"id": message.id, "text": message.text} for message in batch],
        **({"project": session.project} if session.project else {}),
    }
    portal.call("POST", "messages", body)


def _batches(messages: list[Message]) -> Iterator[list[Message]]:
    batch: list[Message] = []
    used = 0
    for message in messages:
        size = len(json.dumps(message._asdict()))
        if len(batch) == MAX_BATCH_MESSAGES or used + size > MAX_BATCH_BYTES:
            yield batch
            batch, used = [], 0
        batch.append(message)
        used += size
    if batch:
        yield batch


def _withhold(session: Session) -> None:
    """The time covers lines that are written late, the ids a fork that replays them as new."""
    consent.exclude_until(session.login, session.ended)
    messages = read_transcript(Path(session.transcript)).messages
    ledger.settle({message.id for message in messages} - ledger.settled())
    _record(session, "nothing sent, since your switch was off when last seen.")


def _record(session: Session, outcome: str) -> None:
    home.put(OUTCOMES, session.repository, outcome)
