"""The processes that the supervisor starts, as `python -m memoryportal.server.children …`:

    web beside-worker|alone PULSE_FD LISTENING_FD
    worker NAME PULSE_FD

Each leads a process group of its own, and ends it when its supervisor goes away.
"""

import gc
import multiprocessing
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from threading import Thread
from typing import Any
from urllib.request import getproxies, getproxies_environment

import django

# The worker yields the processor to requests.
WORKER_NICENESS = 5
# A recall makes thousands of objects that go with it. At 700, the collector would inspect them all.
OBJECTS_BEFORE_COLLECTING = 20_000


def run_web(descriptor: int, *, alone: bool, pulse: int | None = None) -> None:
    import uvicorn

    from memoryportal.asgi import application
    from memoryportal.background import local_models
    from memoryportal.server import deletions

    async def beat() -> None:
        if pulse is not None:
            _beat(pulse)

    gc.freeze()
    gc.set_threshold(OBJECTS_BEFORE_COLLECTING)
    Thread(target=_follow_supervisor, daemon=True).start()
    Thread(target=deletions.follow, daemon=True).start()
    local_models.start_query_embedder(alone=alone)
    config = uvicorn.Config(
        application,
        interface="asgi3",
        ws="none",
        log_config=None,
        access_log=False,  # query strings hold what people search for
        server_header=False,
        callback_notify=beat,  # from the event loop, so it stops when that does
        timeout_notify=1,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run(sockets=[socket.socket(fileno=descriptor)])


def run_worker(pulse: int, name: str) -> None:
    from django_q.cluster import Cluster
    from django_q.signals import post_execute, post_spawn

    from memoryportal.background import local_models, tasks

    os.nice(WORKER_NICENESS)
    settle_proxies()
    tasks.this_worker.name = name
    spawned_before = multiprocessing.Event()

    def worker_spawned(**kwargs: Any) -> None:
        # django-q2 replaces a dead worker, but can hang on a lock that died with it.
        if spawned_before.is_set():
            _end_group()
        spawned_before.set()
        local_models.start_judge()  # only now, since its threads would not survive a fork

    def task_done(**kwargs: Any) -> None:
        _beat(pulse)

    post_spawn.connect(worker_spawned)
    post_execute.connect(task_done)
    cluster = Cluster()
    cluster.start()
    Thread(target=_follow_supervisor, daemon=True).start()
    # Without its sentinel a cluster would work on, but run no scheduled task.
    while cluster.sentinel.is_alive():
        time.sleep(0.5)
    _end_group()


def settle_proxies() -> None:
    """On macOS, asking the system for them crashes a forked process. A variable spares that."""
    if not getproxies_environment():
        proxies = {"no": "localhost,127.0.0.1"} | getproxies()
        os.environ.update({f"{scheme}_proxy": url for scheme, url in proxies.items()})


def _beat(pulse: int) -> None:
    with suppress(OSError):
        os.write(pulse, b".")


def _follow_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns when the supervisor's end of the pipe closes
    _end_group()


def _end_group() -> None:
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    django.setup()
    role, detail, pulse, *listener = sys.argv[1:]
    if role == "web":
        run_web(int(listener[0]), alone=detail == "alone", pulse=int(pulse))
    else:
        run_worker(int(pulse), detail)
