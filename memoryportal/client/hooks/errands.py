"""What a session's start does besides, once the portal has answered."""

from __future__ import annotations

import time

from memoryportal.client import logins
from memoryportal.client.deadline import within
from memoryportal.client.hooks.event import Event
from memoryportal.client.messages import consent, outbox
from memoryportal.client.portal import Portal
from memoryportal.client.project import log


def run_errands(event: Event, portal: Portal, seconds: float) -> None:
    within(seconds, lambda: _catch_up(event, portal))


def _catch_up(event: Event, portal: Portal) -> None:
    repository = event.repository()
    if agreed := consent.given(repository, repository.link()):
        # If the portal is away when this session ends, this is all that is known of the switch.
        me = portal.me()
        login = logins.key(portal.url, me.workspace)
        if not consent.switch_was_on(login):
            # A session may have crashed while it was off, and be resumed now.
            consent.exclude_until(login, time.time())
        consent.note_switch(login, on=me.learn_from_coding)
        if outbox.waiting():
            outbox.start_sender(outbox.RETRY, agreed.login)
    if log.waiting():
        log.deliver(portal)
