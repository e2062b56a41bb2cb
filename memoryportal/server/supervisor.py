"""Keeps the web process and the worker alive, and takes them along when it stops."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from threading import Event

from django.conf import settings
from django.db import Error, connection

from memoryportal.background import health
from memoryportal.background.models import ModelState

logger = logging.getLogger(__name__)

# A process that dies at once is not restarted in a tight loop.
RESTART_PAUSE_SECONDS = 2
GRACE_SECONDS = 5
WEB_SILENCE_SECONDS = 45


class Child:
    """Its pulse comes through a pipe, since a database that is away is no fault of its own."""

    longest_silence = WEB_SILENCE_SECONDS

    def __init__(
        self, role: str, descriptor: int | None, detail: str, environment: Mapping[str, str]
    ) -> None:
        self.role, self.detail, self._environment = role, detail, environment
        self._pulse, its_end = os.pipe()
        os.set_blocking(self._pulse, False)
        os.set_blocking(its_end, False)
        self._descriptors = [its_end] if descriptor is None else [its_end, descriptor]
        self.start()

    def start(self) -> None:
        self._started = self._heard = time.monotonic()
        arguments = [self.role, self.detail, *map(str, self._descriptors)]
        self.process = subprocess.Popen(
            # -P: a folder named like one of our packages must not shadow it.
            [sys.executable, "-P", "-m", "memoryportal.server.children", *arguments],
            stdin=subprocess.PIPE,
            env=self._environment,
            pass_fds=self._descriptors,
            start_new_session=True,
        )

    def has_failed(self) -> bool:
        with suppress(BlockingIOError):
            os.read(self._pulse, 65_536)
            self._heard = time.monotonic()
        rested = time.monotonic() - self._started > RESTART_PAUSE_SECONDS
        has_died = rested and self.process.poll() is not None
        return has_died or time.monotonic() - self._heard > self.longest_silence

    def stop(self) -> None:
        """Let requests in flight finish, then end the whole group."""
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(GRACE_SECONDS)
        self.kill()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


class Worker(Child):
    """Its work is in rows and its changes are transactions, so killing it loses nothing."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.longest_silence = settings.WORKER_TIMEOUT
        super().__init__("worker", None, "", environment)

    def start(self) -> None:
        self.detail = health.new_worker_name()
        with suppress(Error), closing(connection):
            health.beat(self.detail, ModelState.LOADING)
        super().start()

    def stop(self) -> None:
        self.kill()

    def kill(self) -> None:
        super().kill()
        # Other workers then take over its job at once, and otherwise after the timeout.
        with suppress(Error), closing(connection):
            health.forget(self.detail)


def supervise(
    listener: socket.socket | None, environment: Mapping[str, str], *, with_worker: bool
) -> None:
    """Without a listener there is no web process."""
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: stopping.set())

    children = []
    try:
        if listener:
            # The socket stays open here, so requests wait instead of failing during a restart.
            company = "beside-worker" if with_worker else "alone"
            children.append(Child("web", listener.fileno(), company, environment))
        if with_worker:
            children.append(Worker(environment))
        while not stopping.wait(1):
            for child in children:
                if child.has_failed():
                    logger.warning("The %s process died or hangs. Restarting it.", child.role)
                    child.kill()
                    child.start()
    finally:
        for child in children:
            child.stop()
