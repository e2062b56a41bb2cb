"""Keeps the web process and the worker alive, and takes them along when it stops."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from threading import Event

from django.db import DatabaseError, close_old_connections

from memoryportal.background import health, jobs
from memoryportal.background.models import Heartbeat, ModelState

logger = logging.getLogger(__name__)

# A process that dies at once is not restarted in a tight loop.
RESTART_PAUSE_SECONDS = 2
GRACE_SECONDS = 5


class Child:
    def __init__(
        self, arguments: Sequence[str], environment: Mapping[str, str], keep: Sequence[int] = ()
    ) -> None:
        self.role = arguments[0]
        self._arguments, self._environment, self._keep = arguments, environment, keep
        self.start()

    def start(self) -> None:
        self._started = time.monotonic()
        self.process = subprocess.Popen(
            # -P: a folder named like one of our packages must not shadow it.
            [sys.executable, "-P", "-m", "memoryportal.serving.children", *self._arguments],
            stdin=subprocess.PIPE,
            env=self._environment,
            pass_fds=self._keep,
            start_new_session=True,
        )

    def has_failed(self) -> bool:
        rested = time.monotonic() - self._started > RESTART_PAUSE_SECONDS
        return rested and self.process.poll() is not None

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

    def start(self) -> None:
        super().start()
        self.name = health.worker_name(self.process.pid)
        with suppress(DatabaseError):
            health.beat(self.name, ModelState.LOADING)

    def has_failed(self) -> bool:
        return super().has_failed() or not health.living_workers().filter(worker=self.name).exists()

    def stop(self) -> None:
        self.kill()

    def kill(self) -> None:
        super().kill()
        with suppress(DatabaseError):
            jobs.release_claims(self.name)
            Heartbeat.objects.filter(worker=self.name).delete()


def supervise(listener: socket.socket, environment: Mapping[str, str]) -> None:
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: stopping.set())

    # The socket stays open here, so requests wait instead of failing while the web restarts.
    descriptor = listener.fileno()
    children = [
        Child(["web", str(descriptor)], environment, keep=[descriptor]),
        Worker(["worker"], environment),
    ]
    try:
        while not stopping.wait(1):
            for child in children:
                _restart_if_failed(child)
    finally:
        for child in children:
            child.stop()


def _restart_if_failed(child: Child) -> None:
    try:
        failed = child.has_failed()
    except DatabaseError:
        close_old_connections()
        return
    if failed:
        logger.warning("The %s process died or hangs. Restarting it.", child.role)
        child.kill()
        child.start()
