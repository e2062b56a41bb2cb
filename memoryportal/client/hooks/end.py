"""Hands an ended session to a background process, since agents wait about a second."""

from __future__ import annotations

import time
from pathlib import Path

from memoryportal.client.deadline import within
from memoryportal.client.hooks.event import Event
from memoryportal.client.messages import consent, outbox

INPUT_SECONDS = 0.4
# A container often stops with its agent. A short wait lets an ordinary session get out first.
SENDER_SECONDS = 0.4


def run(event: Event) -> None:
    within(INPUT_SECONDS, event.read_input)
    transcript = event.text("transcript_path")
    if event.client == "cursor" or event.text("agent_id") or not transcript:
        return
    repository = event.repository()
    link = repository.link()
    if not link or not (agreed := consent.given(repository, link)):
        return
    session = outbox.Session(
        thread=event.session or Path(transcript).stem[:200],
        transcript=str(Path(transcript).expanduser().absolute()),
        repository=str(repository.main),
        login=agreed.login,
        project=link.project,
        ended=time.time(),
        switch_was_on=consent.switch_was_on(agreed.login),
    )
    entry = outbox.add(session, outbox.FIRST)
    outbox.start_sender(outbox.FIRST, str(entry), wait=SENDER_SECONDS)
